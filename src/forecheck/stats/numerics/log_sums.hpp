#pragma once

#include <cstddef>
#include <span>

namespace forecheck {

/// The map from x to offset + slope x: a bet's payoff, or a forecast shrunk towards another.
struct Factor {
  double offset;
  double slope;
};

/// Adds sum_i weights[i] ln(offset + slope x[i]) to sums[j] for each factor j. Empty weights mean
/// 1; others must be positive. A sum becomes -infinity if its factor is ever 0 or less.
/// It reads `x` once a factor, so pass about kTileRows values at a time.
void add_log_sums(std::span<const double> x, std::span<const double> weights,
                  std::span<const Factor> factors, std::span<double> sums);

/// sum_i weights[i] ln x[i].
[[nodiscard]] double log_sum(std::span<const double> x, std::span<const double> weights = {});

/// ln(sum of exp(logs)), without overflow.
[[nodiscard]] double log_sum_exp(std::span<const double> logs);
[[nodiscard]] double log_mean_exp(std::span<const double> logs);

/// Few enough rows for several columns of them to stay in the first-level cache.
inline constexpr std::size_t kTileRows = 1024;

}  // namespace forecheck
