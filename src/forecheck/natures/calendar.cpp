#include "forecheck/natures/calendar.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

Calendar seasonal(double mean, double amplitude, double period) {
  require_between("mean", mean, 0, 1);
  constexpr double kRounding = 1e-12;
  require_between("amplitude", amplitude, 0, std::min(mean, 1 - mean) + kRounding);
  require_between("period", period, 1, std::numeric_limits<RowIndex>::max());
  return [=](std::size_t day, std::size_t /*horizon*/) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(day) / period;
    return std::clamp(mean + amplitude * std::sin(angle), 0.0, 1.0);
  };
}

Calendar changepoint(double before, double after, double at) {
  require_between("before", before, 0, 1);
  require_between("after", after, 0, 1);
  require_between("at", at, 0, 1);
  return [=](std::size_t day, std::size_t horizon) {
    return static_cast<double>(day) < at * static_cast<double>(horizon) ? before : after;
  };
}

CalendarNature::CalendarNature(Calendar calendar, double persistence)
    : calendar_(std::move(calendar)),
      persistence_(require_between("persistence", persistence, 0, 1)) {}

}  // namespace forecheck
