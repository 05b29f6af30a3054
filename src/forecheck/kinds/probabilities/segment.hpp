#pragma once

#include <span>

#include "forecheck/checks/check.hpp"
#include "forecheck/stats/calibration/segments.hpp"

namespace forecheck {

/// Theorem 29's tolerance for n segments of k trials, 2 k^(-1/3) + n^(-1/3), averaged over the
/// segments where k varies. A pass certifies a mean distance from the truth of twice this, and
/// either claim errs with probability at most exp(-2 n^(1/3)).
[[nodiscard]] double segment_tolerance(std::span<const Segment> segments);

/// SegmentCheck's verdict, from the counts alone.
[[nodiscard]] Verdict judge_segments(std::span<const Segment> segments);

/// Theorem 29 of Chung, Lui and Pass: accepts when each segment's first forecast is, on average,
/// within the tolerance of its frequency. Binary only.
class SegmentCheck final : public Check {
 public:
  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
};

}  // namespace forecheck
