#pragma once

#include <optional>

#include "forecheck/stats/calibration/calibration_line.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/rounds/rounds.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

// How large a fault in calibration is. Each interval is at 95%, by the usual test on rounds, and is
// empty where those are too few.
namespace forecheck {

/// The events that were seen, over those expected.
struct EventRatio {
  double value = 1;
  std::optional<Interval> interval;
};

/// Empty if none was expected.
[[nodiscard]] std::optional<EventRatio> event_ratio(const BinaryRows& rows, const Rounds& rounds);

struct LineIntervals {
  Interval intercept;
  Interval slope;
};

/// By the sandwich estimator (Liang and Zeger 1986). The rows have no weights.
[[nodiscard]] std::optional<LineIntervals> line_intervals(const BinaryRows& rows,
                                                          CalibrationLine line,
                                                          const Rounds& rounds);

}  // namespace forecheck
