#include "forecheck/checks/knowledge.hpp"

#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

KnowledgeCheck::KnowledgeCheck(Rung rung, double level)
    : rung_(rung), threshold_(-std::log(require_level(level))) {}

Verdict KnowledgeCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  const double log_e = figures.knowledge_log_e(rung_);
  const bool beat_history = rung_ == Rung::kHeadline && figures.record().frame.timing.ordered;
  return {.passed = log_e >= threshold_,
          .statistic = log_e,
          .threshold = threshold_,
          .meaning = beat_history ? "Beat every blend of base rate, recent trend and persistence, "
                                    "even the best in hindsight."
                                  : "Beat the base rate, even the best constant in hindsight."};
}

}  // namespace forecheck
