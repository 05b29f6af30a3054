#include "forecheck/checks/evidence.hpp"

#include <cmath>

#include "forecheck/stats/numerics/multiplicity.hpp"
#include "forecheck/stats/rounds/round_test.hpp"

namespace forecheck {

void set_thresholds(const std::vector<Evidence*>& family, double level) {
  const auto needed_of = [&](double Evidence::* measure) {
    std::vector<double> log_e;
    log_e.reserve(family.size());
    for (const Evidence* evidence : family)
      log_e.push_back(evidence->contradicted ? kNoEvidence : evidence->*measure);
    return e_bh_threshold(log_e, level);
  };
  std::vector<double> p_values;
  for (const Evidence* evidence : family) {
    if (evidence->p_value) p_values.push_back(evidence->contradicted ? 1 : *evidence->p_value);
  }
  const double log_needed = needed_of(&Evidence::log_e);
  const double bets_needed = needed_of(&Evidence::bets_log_e);
  const double p_needed = bh_threshold(std::move(p_values), level);
  for (Evidence* evidence : family) {
    evidence->log_needed = log_needed;
    evidence->p_needed = p_needed;
    evidence->proved = evidence->suffices() && evidence->bets_log_e >= bets_needed;
  }
}

Shortfall shortfall_of(std::uint64_t more, std::size_t rows, std::size_t steps,
                       DateSpacing spacing) {
  if (steps == rows) return {more};
  const double share = static_cast<double>(steps) / static_cast<double>(rows);
  return {more, static_cast<std::uint64_t>(std::ceil(static_cast<double>(more) * share)),
          spacing.days};
}

}  // namespace forecheck
