#include "forecheck/stats/rounds/step_weights.hpp"

#include <numeric>

namespace forecheck {

StepWeights::StepWeights(const Record& scored) : record_(scored), lead_(scored.frame.timing.lead) {
  const Timing& timing = scored.frame.timing;
  if (!scored.frame.known_steps.empty()) list_by_issue();
  cautious_ = timing.lead > 1 || (!timing.independent && (lead_ > 1 || scored.rows_share_steps()));
  if (!cautious_) listed_.clear();
}

void StepWeights::list_by_issue() {
  const auto opened = [&](std::size_t row, std::size_t step) {
    return known_at(step, record_.frame.timing, record_.frame.known_steps[row]);
  };
  std::vector<double> open(record_.steps() + 1);
  for (std::size_t step = 0, row = 0; step < record_.steps(); ++step) {
    for (const std::size_t end = record_.step_begin(step + 1); row < end;) {
      const std::size_t begin = row;
      const std::size_t first = opened(begin, step);
      while (row < end && opened(row, step) == first) ++row;
      const double rows = listed_.emplace_back(Bundle{begin, row, step, 1}).rows();
      open[first] += rows;
      open[step + 1] -= rows;
      lead_ = std::max(lead_, step + 1 - first);
    }
  }
  std::partial_sum(open.begin(), open.end(), open.begin());

  std::vector<std::size_t> peaks;  // The steps so far that are busier than every later one.
  std::size_t next = 0;
  for (Bundle& bundle : listed_) {
    for (; next <= bundle.step; ++next) {
      while (!peaks.empty() && open[peaks.back()] <= open[next]) peaks.pop_back();
      peaks.push_back(next);
    }
    bundle.weight = 1 / open[*std::ranges::lower_bound(peaks, opened(bundle.begin, bundle.step))];
  }
}

}  // namespace forecheck
