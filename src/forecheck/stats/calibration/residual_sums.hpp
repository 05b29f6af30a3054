#pragma once

#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// With v = p(1 - p) and t = 1 - 2p: the sums of v, of (y - p)t, and of vt^2.
struct ResidualSums {
  double variance = 0;
  double tilted = 0;
  double tilted_variance = 0;

  void merge(const ResidualSums& other) {
    variance += other.variance;
    tilted += other.tilted;
    tilted_variance += other.tilted_variance;
  }
};

[[nodiscard]] ResidualSums residual_sums(const BinaryRows& rows);

}  // namespace forecheck
