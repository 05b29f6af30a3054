#include "forecheck/stats/rounds/rounds.hpp"

#include <algorithm>
#include <numeric>

namespace forecheck {

Rounds::Rounds(const Record& scored, const StepWeights& step_weights) : rows_(scored.rows()) {
  const Timing& timing = scored.frame.timing;
  layout_.serial = step_weights.cautious() || (timing.ordered && !timing.independent);
  if (step_weights.cautious() && !scored.frame.known_steps.empty()) {
    deal_by_issue(scored, step_weights);
    return;
  }
  layout_.lead = timing.lead;
  set_count(step_weights.cautious() ? scored.steps() : rows_);
  const auto first_row = [&](std::size_t sum) {
    const std::size_t round = std::min(count_, sum * layout_.per_sum);
    return static_cast<RowIndex>(step_weights.cautious() ? scored.step_begin(round) : round);
  };
  runs_.resize(sums());
  for (std::size_t sum = 0; sum < sums(); ++sum) runs_[sum] = {first_row(sum), first_row(sum + 1)};
  std::iota(first_runs_.begin(), first_runs_.end(), 0);
}

void Rounds::set_count(std::size_t count) {
  count_ = count;
  layout_.per_sum = std::max<std::size_t>(1, (count + kMostSums - 1) / kMostSums);
  first_runs_.resize((count + layout_.per_sum - 1) / layout_.per_sum + 1);
}

/// A round is named by how many steps had resolved when it was issued, and stays open until its
/// last row resolves.
void Rounds::deal_by_issue(const Record& scored, const StepWeights& step_weights) {
  const auto issue_of = [&](const Bundle& bundle) {
    return known_at(bundle.step, scored.frame.timing, scored.frame.known_steps[bundle.begin]);
  };
  std::vector<std::size_t> closes(scored.steps());  // One past its last step, or 0 for no round.
  for (std::size_t i = 0; i < step_weights.size(); ++i)
    closes[issue_of(step_weights[i])] = step_weights[i].step + 1;

  std::vector<std::size_t> closing(scored.steps() + 1);
  std::vector<std::size_t> round_of(scored.steps());
  std::size_t count = 0;
  for (std::size_t step = 0, closed = 0; step < closes.size(); ++step) {
    closed += closing[step];
    if (closes[step] == 0) continue;
    round_of[step] = count++;
    ++closing[closes[step]];
    layout_.lead = std::max(layout_.lead, count - closed);
  }
  set_count(count);

  const auto sum_of = [&](const Bundle& bundle) {
    return round_of[issue_of(bundle)] / layout_.per_sum;
  };
  for (std::size_t i = 0; i < step_weights.size(); ++i) ++first_runs_[sum_of(step_weights[i]) + 1];
  std::partial_sum(first_runs_.begin(), first_runs_.end(), first_runs_.begin());
  std::vector<std::size_t> next = first_runs_;
  runs_.resize(step_weights.size());
  for (std::size_t i = 0; i < step_weights.size(); ++i) {
    const Bundle bundle = step_weights[i];
    runs_[next[sum_of(bundle)]++] = {static_cast<RowIndex>(bundle.begin),
                                     static_cast<RowIndex>(bundle.end)};
  }
}

}  // namespace forecheck
