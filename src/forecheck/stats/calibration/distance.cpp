#include "forecheck/stats/calibration/distance.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "forecheck/stats/numerics/bet_bound.hpp"

namespace forecheck {
namespace {

double square(double x) { return x * x; }

Interval widened(Interval interval, double margin) {
  return {std::max(0.0, interval.lower - margin), std::min(1.0, interval.upper + margin)};
}

/// For a few long segments: Markov's inequality on the frequencies' squared error, whose mean is
/// at most 1 / 4k. It needs nothing of the dependence between segments.
Interval single_look(std::span<const Segment> segments, double level) {
  double error = 0;
  double noise = 0;
  double drift = 0;
  for (const Segment& segment : segments) {
    error += square(segment.forecast - segment.frequency());
    noise += 1 / (4 * segment.trials);
    drift += segment.squared_drift / segment.trials;
  }
  const auto n = static_cast<double>(segments.size());
  const double rms = std::sqrt(error / n);
  return widened({rms, rms}, std::sqrt(noise / n / level) + std::sqrt(drift / n));
}

Interval by_betting(std::span<const Segment> segments, double total_weight, double level) {
  std::vector<double> errors;
  std::vector<double> weights;
  Interval could;
  double drift = 0;
  for (const Segment& segment : segments) {
    errors.push_back(unbiased_squared_error(segment));
    weights.push_back(segment.weight);
    could.lower = std::min(could.lower, -1 / (4 * (segment.trials - 1)));
    could.upper = std::max(could.upper, square(std::max(segment.forecast, 1 - segment.forecast)));
    drift += segment.weight * segment.squared_drift / segment.trials;
  }
  const Interval mean = MeanBets(errors, weights, could).interval(level);
  const auto root = [](double x) { return std::sqrt(std::clamp(x, 0.0, 1.0)); };
  return widened({root(mean.lower), root(mean.upper)}, std::sqrt(drift / total_weight));
}

}  // namespace

double unbiased_squared_error(const Segment& segment) {
  const double frequency = segment.frequency();
  return square(segment.forecast - frequency) - frequency * (1 - frequency) / (segment.trials - 1);
}

std::optional<Distance> distance_from_truth(std::span<const Segment> segments, const Timing& timing,
                                            double level) {
  if (segments.empty()) return std::nullopt;
  double reciprocals = 0;
  double total_weight = 0;
  for (const Segment& segment : segments) {
    reciprocals += 1 / segment.trials;
    total_weight += segment.weight;
  }
  // The allowance keeps rounding from deciding the case of k segments of k.
  const double harmonic_mean = static_cast<double>(segments.size()) / reciprocals;
  if (harmonic_mean > total_weight * (1 + 1e-9))
    return Distance{single_look(segments, level), false};
  return Distance{
      by_betting(segments, total_weight, timing.lead > 1 ? level / std::numbers::e : level)};
}

}  // namespace forecheck
