#pragma once

#include <cstddef>
#include <span>

#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// Weighted sums of the losses defined in mean_scores.hpp.
struct BinaryLosses {
  double weight = 0;
  double brier = 0;
  double spherical = 0;
  std::size_t impossible = 0;
};

/// Also writes to `given` the probability that each row gave to what happened.
[[nodiscard]] BinaryLosses binary_losses(const BinaryRows& rows, std::span<double> given);

}  // namespace forecheck
