#pragma once

#include <cstddef>
#include <cstdint>

#include "forecheck/core/random.hpp"

namespace forecheck {

/// Pr[Z > z] for a standard normal Z.
[[nodiscard]] double normal_tail(double z);

/// The z that a standard normal stays below with this probability.
[[nodiscard]] double normal_quantile(double probability);

[[nodiscard]] double student_tail(double t, double degrees);

/// The t whose upper tail has this probability.
[[nodiscard]] double student_beyond(double tail, double degrees);

[[nodiscard]] double chi_squared_tail(double x, std::size_t degrees);

/// Pr[range > x] for Brownian motion on [0, 1] (Feller 1951).
[[nodiscard]] double brownian_range_tail(double x);

/// Pr[largest magnitude > x] for Brownian motion on [0, 1], by reflection.
[[nodiscard]] double brownian_maximum_tail(double x);

[[nodiscard]] std::int64_t draw_binomial(RandomStream& coins, std::int64_t trials, double chance);

}  // namespace forecheck
