#include "forecheck/natures/calendar.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck {

Calendar seasonal(double mean, double amplitude, double period, double phase) {
  require_between("mean", mean, 0, 1);
  constexpr double kRounding = 1e-12;
  require_between("amplitude", amplitude, 0, std::min(mean, 1 - mean) + kRounding);
  require_between("period", period, 1, std::numeric_limits<RowIndex>::max());
  require_between("phase", phase, -1, 1);
  return [=](std::size_t day, std::size_t /*horizon*/) {
    const double angle = 2 * std::numbers::pi * (static_cast<double>(day) / period + phase);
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

Calendar barely_biased(double alpha, double beta, std::uint64_t seed) {
  require_between("alpha", alpha, 0, 1);
  require_between("beta", beta, 0, 0.5);
  return [=](std::size_t day, std::size_t /*horizon*/) {
    const auto before = static_cast<double>(day);
    if (std::ceil(alpha * (before + 1)) == std::ceil(alpha * before)) return 0.5;
    return parameter_stream(seed, day).below(2) == 1 ? 0.5 + beta : 0.5 - beta;
  };
}

CalendarNature::CalendarNature(Calendar calendar, double persistence)
    : calendar_(std::move(calendar)),
      persistence_(require_between("persistence", persistence, 0, 1)) {}

}  // namespace forecheck
