#pragma once

#include <optional>

#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// The logistic regression of the outcomes on the forecasts' log odds (Cox 1958). The truth has an
/// intercept of 0 and a slope of 1; forecasts that are too extreme have a lower slope.
struct CalibrationLine {
  double intercept;
  double slope;
};

/// Empty if it has no finite value: some forecast separates the events from the rest.
[[nodiscard]] std::optional<CalibrationLine> calibration_line(const BinaryRows& rows);

}  // namespace forecheck
