#include "forecheck/stats/scores/class_totals.hpp"

#include <numeric>

namespace forecheck {

std::vector<std::size_t> count_classes(std::span<const Outcome> outcomes, std::size_t classes) {
  if (classes == 2) {  // A sum does not wait on memory, as a tally does.
    const std::size_t events = std::accumulate(outcomes.begin(), outcomes.end(), std::size_t{0});
    return {outcomes.size() - events, events};
  }
  std::vector<std::size_t> counts(classes);
  for (const Outcome outcome : outcomes) ++counts[outcome];
  return counts;
}

}  // namespace forecheck
