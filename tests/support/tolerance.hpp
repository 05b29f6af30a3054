#pragma once

#include <cmath>
#include <cstddef>

namespace forecheck {

/// Correct code fails a statistical assertion on at most this share of seeds.
inline constexpr double kFailureProbability = 1e-6;

/// How far the mean of independent values, each within a range of that width, may be from its
/// expectation (Hoeffding).
inline double mean_tolerance(std::size_t count, double range = 1) {
  return range * std::sqrt(std::log(2 / kFailureProbability) / (2 * static_cast<double>(count)));
}

/// The same for the frequency of an event with a known rate (Bernstein), which is far tighter
/// near 0 and 1.
inline double rate_tolerance(double rate, std::size_t trials) {
  const double scale = std::log(2 / kFailureProbability) / static_cast<double>(trials);
  return scale / 3 + std::sqrt(scale * scale / 9 + 2 * rate * (1 - rate) * scale);
}

}  // namespace forecheck
