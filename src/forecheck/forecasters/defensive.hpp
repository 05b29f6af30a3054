#pragma once

#include "forecheck/forecasters/hedger.hpp"
#include "forecheck/stats/calibration/calibration_gambler.hpp"

namespace forecheck {

/// Defensive forecasting (Vovk and Shafer 2005). The calibration check is a gambler whose next
/// stake is known, so this forecasts where that stake is zero on average, and the gambler cannot
/// expect to gain whatever happens.
class Defensive final : public Hedger {
 private:
  void forget() override {
    gambler_ = {};
    odds_ = 1;
  }
  void learn(double forecast, Outcome outcome) override {
    gambler_.observe(forecast, outcome);
    odds_ = forecast / (1 - forecast);
  }
  [[nodiscard]] Hedge choose() const override;

  CalibrationGambler gambler_;
  double odds_ = 1;  ///< Of the last forecast, near which the next is sought.
};

}  // namespace forecheck
