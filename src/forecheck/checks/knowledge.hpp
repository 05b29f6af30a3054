#pragma once

#include <cmath>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/arguments.hpp"

namespace forecheck {

/// Passes when the knowledge test's E reaches 1 / level. The statistic is ln E or, on a failure,
/// any bound on it that is short of the threshold.
class KnowledgeCheck final : public Check {
 public:
  explicit KnowledgeCheck(Rung rung = Rung::kHeadline, double level = kDefaultLevel)
      : rung_(rung), threshold_(-std::log(require_level(level))) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& /*coins*/) override {
    const double log_e = figures.knowledge_log_e(rung_, threshold_);
    const bool beat_history = rung_ == Rung::kHeadline && figures.record().frame.timing.ordered;
    return {.passed = log_e >= threshold_,
            .statistic = log_e,
            .threshold = threshold_,
            .meaning = beat_history
                           ? "Told more than a copy that saw only the past and the calendar."
                           : "Beat the base rate, even the best constant in hindsight."};
  }

 private:
  Rung rung_;
  double threshold_;
};

}  // namespace forecheck
