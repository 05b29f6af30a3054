#include "forecheck/audit/evidence.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "forecheck/core/error.hpp"
#include "forecheck/stats/multiplicity.hpp"
#include "forecheck/stats/one_look.hpp"

namespace forecheck {

void set_thresholds(const std::vector<Evidence*>& family, double level) {
  std::vector<double> log_e;
  std::vector<double> p_values;
  for (const Evidence* evidence : family) {
    log_e.push_back(evidence->contradicted ? -std::numeric_limits<double>::infinity()
                                           : evidence->log_e);
    if (evidence->p_value) p_values.push_back(evidence->contradicted ? 1 : *evidence->p_value);
  }
  const double log_needed = e_bh_threshold(log_e, level);
  const double p_needed = holm_threshold(std::move(p_values), level);
  for (Evidence* evidence : family) {
    evidence->log_needed = log_needed;
    evidence->p_needed = p_needed;
  }
}

Shortfall shortfall_of(std::uint64_t more, std::size_t rows, std::size_t steps,
                       DateSpacing spacing) {
  if (steps == rows) return {more};
  const double share = static_cast<double>(steps) / static_cast<double>(rows);
  return {more, static_cast<std::uint64_t>(std::ceil(static_cast<double>(more) * share)),
          spacing.days};
}

void refuse_one_look(std::size_t steps, std::size_t lead) {
  throw InputError(fmt::format("⟦--final⟧ needs {} steps{}, and the record has {}: on fewer, it "
                               "errs over twice as often as it claims",
                               fewest_steps_for_one_look(lead),
                               lead > 1 ? fmt::format(" at a lead of {}", lead) : "", steps),
                   "Leave it out. The default is valid on any number of steps.");
}

}  // namespace forecheck
