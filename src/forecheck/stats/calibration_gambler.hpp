#pragma once

#include <array>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/calibration_bets.hpp"
#include "forecheck/stats/ties.hpp"

namespace forecheck {

/// The e-process of calibration_bets.hpp as an online gambler, whose next stake is known before
/// the outcome.
class CalibrationGambler {
 public:
  /// If p is forecast and y happens, E is multiplied by 1 + stake(p) (y - p).
  [[nodiscard]] double stake(double p) const noexcept {
    return shares_[0] * bias_.mean_stake + shares_[1] * confidence_.mean_stake * (2 * p - 1) +
           shares_[2] * bin_stakes_[bin_of(p)];
  }

  void observe(double p, Outcome outcome);

  [[nodiscard]] double log_e() const noexcept { return log_e_; }

 private:
  /// One B(g, rows).
  struct Bets {
    Bets() { shares.fill(1.0 / kCalibrationStakes); }
    void settle(double payoff);

    std::array<double, kCalibrationStakes> shares;
    double mean_stake = 0;
    double log_wealth = 0;
  };

  Bets bias_;
  Bets confidence_;
  std::array<Bets, kBins> bins_;
  std::array<double, kBins> bin_stakes_{};
  double log_local_ = 0;
  std::array<double, 3> shares_ = {1.0 / 3, 1.0 / 3, 1.0 / 3};
  double log_e_ = 0;
};

}  // namespace forecheck
