#include "forecheck/stats/knowledge/markov_fit.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/history.hpp"

namespace forecheck {
namespace {

double maximised_log_likelihood(std::span<const std::uint32_t> counts, std::size_t classes) {
  double sum = 0;
  for (std::size_t first = 0; first < counts.size(); first += classes) {
    const auto context = counts.subspan(first, classes);
    const double total = std::accumulate(context.begin(), context.end(), 0.0);
    for (const double count : context) {
      if (count > 0) sum += count * std::log(count / total);
    }
  }
  return sum;
}

}  // namespace

std::optional<double> penalised_markov_fit(const Record& record) {
  if (record.rows_share_steps() || record.frame.timing.lead > 1) return std::nullopt;
  constexpr std::size_t kMostContexts = 256;
  const std::size_t classes = record.kind.classes;
  std::size_t contexts = classes;
  while (contexts * classes <= kMostContexts) contexts *= classes;

  // A word is a context, oldest outcome first, followed by the outcome. It starts as all class 0.
  std::vector<std::uint32_t> counts(contexts * classes);
  std::vector<std::uint32_t> shifted(counts.size());
  for (std::size_t word = 0; word < counts.size(); ++word) {
    shifted[word] = static_cast<std::uint32_t>(word % contexts * classes);
  }
  for (std::size_t row = 0, word = 0; row < record.rows(); ++row) {
    word = shifted[word] + record.outcomes[row];
    if (row > 0 && is_contested(record, row)) ++counts[word];
  }

  std::optional<double> best;
  for (; contexts >= (classes == 2 ? 4 : classes); contexts /= classes) {
    const auto parameters = static_cast<double>((classes - 1) * contexts);
    best = std::max(best, std::optional(maximised_log_likelihood(counts, classes) - parameters));
    for (std::size_t word = contexts; word < counts.size(); ++word) {
      counts[word % contexts] += counts[word];  // Forgets the oldest outcome.
    }
    counts.resize(contexts);
  }
  return best;
}

}  // namespace forecheck
