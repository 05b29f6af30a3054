#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string_view>

namespace forecheck {

/// A way to forecast without knowledge.
enum class Rival : std::uint8_t {
  kBaseRate,
  kEqualChances,  ///< Among an event's own runners.
  kPersistence,   ///< The last step, and moving averages.
  kMarkov,
  kBaseline,
  kSeries,
  kSeason,
  kWeekday,
  kHour,
  kJump,
  kTrend
};

[[nodiscard]] constexpr std::string_view name_of(Rival rival) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"base_rate", "equal_chances", "persistence", "markov", "baseline", "series", "season",
       "weekday", "hour", "jump", "trend"});
  return kNames[static_cast<std::size_t>(rival)];
}

/// The best of a family of rivals, chosen in hindsight.
struct RivalFit {
  Rival rival = Rival::kBaseRate;
  double log_likelihood = -std::numeric_limits<double>::infinity();
  /// Adds the weighted log-likelihood of each of Contested::times().
  std::function<void(std::span<double>)> add_by_time = {};

  void keep_better(RivalFit other) {
    if (other.log_likelihood > log_likelihood) *this = std::move(other);
  }
};

}  // namespace forecheck
