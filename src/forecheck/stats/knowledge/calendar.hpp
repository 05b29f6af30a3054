#pragma once

#include <cstddef>

#include "forecheck/stats/knowledge/cells.hpp"

// The patterns in time that anyone could know. Each is empty where the record could not show it.
namespace forecheck {

/// Harmonics of the year. It needs 300 days of dates, and three years for more than four harmonics.
[[nodiscard]] Features season_features(const Contested& rows, std::size_t harmonics);

/// The day of the week. It needs 56 days of dates, some less than a week apart.
[[nodiscard]] Features weekday_features(const Contested& rows);

/// Harmonics of the day. It needs four days of dates, some less than a day apart.
[[nodiscard]] Features hour_features(const Contested& rows, std::size_t harmonics);

/// One change of rate, at the time where it would gain most on a constant, or on the baseline.
[[nodiscard]] Features jump_features(const Cells& cells, bool from_baseline);

/// A steady drift.
[[nodiscard]] Features trend_features(const Contested& rows);

}  // namespace forecheck
