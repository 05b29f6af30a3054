#include "forecheck/checks/knowledge.hpp"

#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

KnowledgeCheck::KnowledgeCheck(Rung rung, double level)
    : rung_(rung), threshold_(-std::log(require_level(level))) {}

Verdict KnowledgeCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  const double log_e = figures.knowledge_log_e(rung_, threshold_);
  const bool beat_history = rung_ == Rung::kHeadline && figures.record().frame.timing.ordered;
  return {.passed = log_e >= threshold_,
          .statistic = log_e,
          .threshold = threshold_,
          .meaning = beat_history ? "Told more than a copy that saw only the past and the calendar."
                                  : "Beat the base rate, even the best constant in hindsight."};
}

}  // namespace forecheck
