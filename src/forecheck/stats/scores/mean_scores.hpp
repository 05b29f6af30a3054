#pragma once

#include <cstddef>
#include <optional>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Proper scores, averaged over rows. For all of them, lower is better.
struct MeanScores {
  /// Brier (1950): (p - y)^2 for an event, and summed over the classes for categories.
  double brier = 0;
  /// Good (1952): -ln p(y). Never clipped, so infinite if anything impossible happened.
  double log = 0;
  /// Roby (1965), as a loss: 1 - p(y) / |p|.
  double spherical = 0;
  /// Epstein (1969): the Brier score of the cumulative forecast, over the classes - 1 cuts.
  double rps = 0;
  /// Rows whose outcome was given probability 0.
  std::size_t impossible = 0;
};

/// Of a record without gaps, weighted if it has weights. Empty if it has no rows.
[[nodiscard]] std::optional<MeanScores> mean_scores(const Record& scored);

/// 1 - brier / the baseline's, on the rows where both have a forecast. Empty if there is no such
/// row, or the baseline is perfect.
[[nodiscard]] std::optional<double> baseline_skill(const Record& scored);

}  // namespace forecheck
