#pragma once

#include "forecheck/forecasters/hedger.hpp"
#include "forecheck/stats/calibration_gambler.hpp"

namespace forecheck {

/// Defensive forecasting (Vovk and Shafer 2005). The calibration check is a gambler whose next
/// stake is known, so this forecasts where that stake is zero on average, and the gambler cannot
/// expect to gain whatever happens.
class Defensive final : public Hedger {
 private:
  void forget() override { gambler_ = {}; }
  void learn(double forecast, Outcome outcome) override { gambler_.observe(forecast, outcome); }
  [[nodiscard]] Hedge choose() const override;

  CalibrationGambler gambler_;
};

}  // namespace forecheck
