#pragma once

#include <array>

#include "forecheck/stats/calibration/calibration_bets.hpp"

namespace forecheck {

/// The e-process of calibration_bets.hpp as an online gambler, whose next stake is known before
/// the outcome. It is for rows that count in full, and forecasts other than 0 and 1.
class CalibrationGambler {
 public:
  CalibrationGambler();

  /// If p is forecast and y happens, E gains in proportion to stake(p) (y - p).
  [[nodiscard]] double stake(double p) const noexcept;
  void observe(double p, Outcome outcome);
  [[nodiscard]] double log_e() const noexcept;

 private:
  using Stakes = std::array<double, kCalibrationStakes>;

  /// Each stake's wealth is in units of exp(log_scale_).
  Stakes bias_;
  Stakes confidence_;
  double local_;
  double log_scale_ = 0;
  /// Each stake's share of its bin's wealth, of which `idle` is never bet.
  struct Bin {
    Stakes shares;
    double idle = 0.5;
  };
  std::array<Bin, kOddsBins> bins_;
};

}  // namespace forecheck
