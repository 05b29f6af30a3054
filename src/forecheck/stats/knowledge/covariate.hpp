#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace forecheck {

/// A kind of public information.
enum class Covariate : std::uint8_t {
  kBaseRate,
  kPersistence,  ///< The series' own outcomes.
  kSeries,       ///< Which series it is.
  kOtherSeries,
  kSeason,
  kWeekday,
  kMonthDay,
  kHour,
  kCycle,
  kTrend,
  kOwnForecasts,
  kEqualChances,  ///< Among an event's own runners.
  kBaseline,
  kEntrants,
  kGiven
};

inline constexpr auto kCovariateNames = std::to_array<std::string_view>(
    {"base_rate", "persistence", "series", "other_series", "season", "weekday", "month_day", "hour",
     "cycle", "trend", "own_forecasts", "equal_chances", "baseline", "entrants", "given"});

[[nodiscard]] constexpr std::string_view name_of(Covariate source) {
  return kCovariateNames[static_cast<std::size_t>(source)];
}

}  // namespace forecheck
