#pragma once

#include <cstddef>

#include "forecheck/core/record.hpp"

// Cautious weighting raises each row's factor in a product of bets to the power
// 1 / (lead x scored rows in its step). By the AM-GM inequality the product then has mean at most
// 1 under any dependence within a step, and between steps less than a lead apart.

namespace forecheck {

[[nodiscard]] inline bool is_cautious(const Record& record) noexcept {
  return record.frame.timing.lead > 1 ||
         (record.rows_share_steps() && !record.frame.timing.independent);
}

[[nodiscard]] inline double cautious_weight(const Timing& timing, std::size_t together) noexcept {
  return 1 / static_cast<double>(timing.lead * together);
}

/// Comes off ln E. With a lead above 1, dividing E by e restores anytime validity (Vovk and Wang).
[[nodiscard]] inline double log_lead_penalty(const Timing& timing) noexcept {
  return timing.lead > 1 ? 1 : 0;
}

}  // namespace forecheck
