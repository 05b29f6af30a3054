#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/panel.hpp"

// What the crowd was saying: the median of each forecaster's latest forecast. Over categories it is
// taken for each, and scaled to sum to 1. A forecast of the same time of issue counts as seen,
// since its author may have been copied.

namespace forecheck {

/// One forecast of one event.
struct Say {
  RowIndex who = 0;
  RowIndex issued = 0;
  const double* numbers = nullptr;  ///< Null for someone who listens, and is no part of the crowd.
  double* others = nullptr;         ///< Takes the others' median, or kNoForecast. May be null.
};

/// Fills in `others` for all that was said of one event, and reorders and renumbers it. Of one
/// forecaster's says at one time, the last stands. Takes time n log n for each of the `width`
/// numbers.
void hear_others(std::span<Say> says, std::size_t width, bool sums_to_one);

// These two are for probabilities, and know only the forecasts that count, not their updates.

/// Kind::width() numbers for each event: the median of those issued up to its rank in `until`, or
/// of all if that is empty. kNoForecast where there is none.
[[nodiscard]] std::vector<double> crowd_medians(const Panel& panel, Kind kind,
                                                std::span<const RowIndex> until = {});

/// For each forecaster, laid out as its forecasts: the others' median when each was issued.
[[nodiscard]] std::vector<std::vector<double>> medians_of_others(const Panel& panel, Kind kind);

}  // namespace forecheck
