#pragma once

#include <cstdint>

#include "forecheck/stats/numerics/interval.hpp"

// Exact bounds on a rate, from successes in independent trials (Clopper and Pearson 1934).

namespace forecheck {

/// It is above the rate with probability at most `error`.
[[nodiscard]] double clopper_pearson_lower(std::uint64_t successes, std::uint64_t trials,
                                           double error);

/// It is below the rate with probability at most `error`.
[[nodiscard]] double clopper_pearson_upper(std::uint64_t successes, std::uint64_t trials,
                                           double error);

/// It misses the rate with probability at most `error`, half on each side.
[[nodiscard]] Interval clopper_pearson(std::uint64_t successes, std::uint64_t trials, double error);

}  // namespace forecheck
