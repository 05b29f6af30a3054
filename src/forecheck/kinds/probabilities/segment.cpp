#include "forecheck/kinds/probabilities/segment.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"

#include <cmath>

namespace forecheck {

double segment_tolerance(std::span<const Segment> segments) {
  const auto n = static_cast<double>(segments.size());
  double sum = 0;
  for (const Segment& segment : segments) sum += 2 / std::cbrt(segment.trials);
  return sum / n + 1 / std::cbrt(n);
}

Verdict SegmentCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  if (!figures.record().kind.is_one_event()) return {.meaning = "The test is for two outcomes."};
  return judge_segments(of_classes(figures).segments().kept);
}

Verdict judge_segments(std::span<const Segment> segments) {
  if (segments.empty()) return {.meaning = "No segment has two trials or more."};

  double gap = 0;
  for (const Segment& segment : segments) gap += std::abs(segment.forecast - segment.frequency());
  gap /= static_cast<double>(segments.size());
  const double tolerance = segment_tolerance(segments);
  return {.passed = gap <= tolerance,
          .statistic = gap,
          .threshold = tolerance,
          .vacuous = 2 * tolerance >= 1,
          .meaning =
              "If trials within a segment are independent, the mean distance from the true "
              "probabilities is at most twice the limit."};
}

}  // namespace forecheck
