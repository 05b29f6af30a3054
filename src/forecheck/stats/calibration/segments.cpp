#include "forecheck/stats/calibration/segments.hpp"

#include <algorithm>
#include <limits>

#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {
namespace {

struct TimedSegment {
  Segment segment;
  std::size_t first_step;
  std::size_t last_step;
};

/// The segments are in order of their first step.
void weigh_overlaps(std::vector<TimedSegment>& timed, std::size_t lead) {
  for (std::size_t begin = 0, end = 0; begin < timed.size(); begin = end) {
    std::size_t reach = timed[begin].last_step;
    for (; end < timed.size() && timed[end].first_step <= reach; ++end) {
      reach = std::max(reach, timed[end].last_step);
    }
    for (std::size_t i = begin; i < end; ++i) {
      timed[i].segment.weight = 1 / static_cast<double>(lead * (end - begin));
    }
  }
}

}  // namespace

Segments gather_segments(const Record& scored) {
  if (scored.frame.segments.empty()) return {};
  constexpr std::size_t kUnseen = std::numeric_limits<std::size_t>::max();
  std::vector<std::size_t> places(std::size_t{std::ranges::max(scored.frame.segments)} + 1,
                                  kUnseen);
  std::vector<TimedSegment> timed;
  for (std::size_t step = 0, row = 0; step < scored.steps(); ++step) {
    for (; row < scored.step_begin(step + 1); ++row) {
      const double p = scored.forecasts[row];
      std::size_t& place = places[scored.frame.segments[row]];
      if (place == kUnseen) {
        place = timed.size();
        timed.push_back({{.forecast = p}, step, step});
      }
      Segment& segment = timed[place].segment;
      segment.trials += 1;
      segment.successes += scored.outcomes[row];
      segment.squared_drift += (p - segment.forecast) * (p - segment.forecast);
      timed[place].last_step = step;
    }
  }

  Segments segments;
  segments.too_short = std::erase_if(timed, [](const auto& t) { return t.segment.trials < 2; });
  if (const StepWeights step_weights(scored); step_weights.cautious())
    weigh_overlaps(timed, step_weights.lead());
  segments.kept.reserve(timed.size());
  for (const TimedSegment& t : timed) segments.kept.push_back(t.segment);
  return segments;
}

}  // namespace forecheck
