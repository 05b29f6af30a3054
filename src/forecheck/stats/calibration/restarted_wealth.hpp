#pragma once

#include <array>
#include <cstddef>

#include "forecheck/stats/calibration/odds_bets.hpp"

namespace forecheck {

/// For each stake, the sum of what the gamblers who have started so far now hold. That is
/// wealth x e^scale, so that payoffs can be multiplied without a logarithm.
struct RestartedWealth {
  struct alignas(64) ByStake : std::array<double, kLargerStakes> {};

  RestartedWealth() { unit.fill(1); }

  /// Call before each payoff, with the prior weight of the gamblers who have started by then.
  /// Returns the weight of those who are new, which is still to be added, times `unit`.
  [[nodiscard]] double open(double prior) noexcept {
    /// A payoff is within e^4 of 1, so this many cannot leave the range of a double.
    constexpr int kMostFactors = 128;
    const double fresh = prior - started;
    if (++factors == kMostFactors || (sunk && fresh > 0)) rescale(fresh > 0);
    started = prior;
    return fresh;
  }

  /// Over the stakes, with the gamblers who have yet to start.
  [[nodiscard]] double log_mean() const noexcept;
  [[nodiscard]] std::size_t richest() const noexcept;

  ByStake wealth{};
  ByStake unit{};   ///< e^-scale.
  ByStake gains{};  ///< Of the bundle that is open, in sum.
  ByStake scale{};
  double started = 0;
  int factors = 0;
  bool sunk = false;  ///< Some scale is negative, which it may be only within a step.

 private:
  void rescale(bool at_start_of_step) noexcept;
};

/// One for each bin, then bias and confidence.
using RestartedAccounts = std::array<RestartedWealth, kOddsBins + 2>;

}  // namespace forecheck
