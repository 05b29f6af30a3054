#pragma once

#include <span>

#include "forecheck/stats/interval.hpp"

namespace forecheck {

/// An interval for the average conditional mean of x that holds at all times with probability
/// 1 - level, by betting (Waudby-Smith and Ramdas 2024). For each of 16 stakes lambda,
/// prod(1 + lambda x) exp(-lambda sum of means) is a supermartingale; each end is where their
/// mean reaches 2 / level.
///
/// `could` must hold every value that any row could have taken, whatever its outcome: stakes that
/// might have been ruined are dropped. The weights, if any, are cautious weights.
[[nodiscard]] Interval bet_bound(std::span<const double> x, std::span<const double> weights,
                                 Interval could, double level);

}  // namespace forecheck
