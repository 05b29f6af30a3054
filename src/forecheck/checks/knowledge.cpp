#include "forecheck/checks/knowledge.hpp"

#include <cmath>

#include "forecheck/checks/amount_figures.hpp"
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
          .meaning = beat_history ? "Beat the best rival who knew only the past and the calendar."
                                  : "Beat the base rate, even the best constant in hindsight."};
}

double knowledge_p_value(Figures& figures, Rung rung) {
  const bool is_amount = figures.record().kind.is_amount();
  const Contested& rows =
      is_amount ? figures.amounts().contested() : figures.knowledge_test().rows();
  if (rows.totals().rows == 0) return 1;
  std::vector<RoundSum> sums;
  for (const double gain : is_amount
                               ? figures.amounts().knowledge(rung).gains
                               : figures.knowledge_test().gains(figures.likelihood(rung), rung))
    sums.push_back({1, gain});
  const auto test =
      test_rounds(sums, {rows.bundles().lead(), 1, figures.record().frame.timing.ordered});
  return test && test->varies() ? std::min(1.0, 2 * test->p_value()) : 1;
}

}  // namespace forecheck
