#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Repeated trials of one event.
struct Segment {
  double forecast = 0;  ///< The first one.
  double trials = 0;
  double successes = 0;
  double squared_drift = 0;  ///< The sum of (later forecast - first)^2.
  double weight = 1;         ///< Its cautious weight.

  [[nodiscard]] double frequency() const noexcept { return successes / trials; }
};

struct Segments {
  std::vector<Segment> kept;
  std::size_t too_short = 0;  ///< Dropped for having a single trial.
};

/// Gathers a binary record without gaps by its segment column. In a cautious record, segments
/// that overlap in time share one unit of weight, as the rows of a step do.
[[nodiscard]] Segments gather_segments(const Record& scored);

}  // namespace forecheck
