#include "forecheck/game/reduced_check.hpp"

#include <utility>

#include "forecheck/core/owned_record.hpp"

namespace forecheck {

ReducedCheck::ReducedCheck(std::unique_ptr<Check> original, std::size_t state_bits)
    : original_(std::move(original)), turns_per_day_(1 + state_bits) {}

Verdict ReducedCheck::judge(Figures& figures, RandomStream& coins) {
  if (turns_per_day_ == 1) return original_->judge(figures, coins);
  const Record& turns = figures.record();
  if (turns.rows() % turns_per_day_ != 0) {
    return {.passed = true, .vacuous = true, .meaning = "The last day is incomplete."};
  }
  OwnedRecord days;
  for (std::size_t turn = 0; turn < turns.rows(); turn += turns_per_day_) {
    days.outcomes.push_back(turns.outcomes[turn]);
    days.forecasts.push_back(turns.forecasts[turn]);
  }
  Figures of_days(days.view());
  return original_->judge(of_days, coins);
}

}  // namespace forecheck
