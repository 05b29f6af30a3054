#pragma once

#include <span>
#include <vector>

#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {

inline constexpr double kLargestStake = 0.9 * 16;

/// Bets on the average conditional mean of x (Waudby-Smith and Ramdas 2024). For each of 16 stakes
/// lambda, prod(1 + lambda x) exp(-lambda sum of means) is a supermartingale.
class MeanBets {
 public:
  /// `could` must hold every value that any row could have taken, whatever its outcome: stakes
  /// that might have been ruined are dropped. The weights, if any, are those of Bundles.
  MeanBets(std::span<const double> x, std::span<const double> weights, Interval could);

  /// Evidence against "the sum of the means is never above 0".
  [[nodiscard]] double log_e_above() const { return above_.log_e(); }
  [[nodiscard]] double log_e_below() const { return below_.log_e(); }

  /// Holds at all times with probability 1 - level. Each end is where the mean of the
  /// supermartingales reaches 2 / level.
  [[nodiscard]] Interval interval(double level) const;

 private:
  /// The bets in one direction.
  struct Side {
    Side(double sign, double worst);
    [[nodiscard]] double log_e() const;
    [[nodiscard]] double least_sum(double level) const;

    std::vector<Factor> bets;
    std::vector<double> log_wealth;
  };

  Side above_;
  Side below_;
  double weight_;
};

}  // namespace forecheck
