#pragma once

#include <optional>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"

namespace forecheck {

/// Passes when the expected calibration error is at most a fixed amount, whatever the rows.
class EceCheck final : public Check {
 public:
  explicit EceCheck(double most) : most_(require_between("max", most, 0, 1)) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& /*coins*/) override {
    const std::optional<double> ece = of_classes(figures).ece();
    if (!ece) return {.threshold = most_, .meaning = "No row has a forecast."};
    return {.passed = *ece <= most_,
            .statistic = ece,
            .threshold = most_,
            .meaning =
                "Forecasts were close to frequencies in ten bins; a forecaster with no "
                "knowledge can achieve this."};
  }

 private:
  double most_;
};

}  // namespace forecheck
