#include "forecheck/checks/knowledge.hpp"

#include <cmath>

#include "forecheck/checks/amount_figures.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/stats/differences.hpp"
#include "forecheck/stats/one_look.hpp"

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
  Timing timing = figures.record().frame.timing;
  timing.lead = rows.bundles().lead();
  const auto gain =
      diebold_mariano(is_amount ? figures.amounts().knowledge(rung).gains
                                : figures.knowledge_test().gains(figures.likelihood(rung), rung),
                      timing);
  if (gain && gain->statistic < 0) return 1;
  return one_look_p_value(gain, rows.record().steps(), timing.lead);
}

}  // namespace forecheck
