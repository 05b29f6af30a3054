#pragma once

#include <optional>
#include <span>

#include "forecheck/stats/calibration/segments.hpp"
#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

struct Distance {
  Interval rms;
  bool anytime_valid = true;
};

/// (p - frequency)^2 less the frequency's estimated variance: unbiased for (p - q)^2 when the
/// segment's outcomes are pairwise independent with mean q.
[[nodiscard]] double unbiased_squared_error(const Segment& segment);

/// Bounds the root-mean-square distance from the forecasts to the segments' true probabilities,
/// sharpening Theorem 29 of Chung, Lui and Pass. It assumes that, given the past, a segment's
/// outcomes are pairwise independent with one mean, and that its length was fixed beforehand.
/// Empty if there is no segment.
[[nodiscard]] std::optional<Distance> distance_from_truth(std::span<const Segment> segments,
                                                          const Timing& timing, double level);

}  // namespace forecheck
