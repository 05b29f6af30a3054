#pragma once

#include <functional>
#include <span>
#include <vector>

#include "forecheck/stats/interval.hpp"
#include "forecheck/stats/knowledge/blend_sums.hpp"

namespace forecheck {

struct BlendFit {
  std::vector<double> blend;
  /// Holds the largest log-likelihood of any blend, however early the search stopped.
  Interval log_likelihood;
};

/// Maximises the log-likelihood over blends of experts by sequential quadratic programming (Kim,
/// Carbonetto, Stephens and Anitescu 2020), until the bounds are `close_enough`. By concavity no
/// blend beats l(w) + n ln max g, with g the mean of x / (w . x): that is the upper bound.
///
/// `sums_at` makes one pass over the rows. Some blend must give every row positive probability.
[[nodiscard]] BlendFit best_blend(const std::function<BlendSums(std::span<const double>)>& sums_at,
                                  std::vector<double> start,
                                  const std::function<bool(Interval)>& close_enough);

}  // namespace forecheck
