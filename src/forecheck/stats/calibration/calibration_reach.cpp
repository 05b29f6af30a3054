#include "forecheck/stats/calibration/calibration_reach.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/stats/calibration/calibration_bets.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {
namespace {

/// The expected logarithm of a bundle's payoff, when the true odds are `truth` times the
/// forecasts'.
double expected_log_payoff(std::span<const double> forecasts, double truth, double log_theta,
                           bool averaged) {
  const double theta = std::exp(log_theta);
  double logs = 0;
  double mean = 0;
  double variance = 0;
  for (const double p : forecasts) {
    const double q = truth * p / (1 - p + truth * p);
    const double price = 1 - p + theta * p;
    logs += q * log_theta - std::log(price);
    mean += (1 - q + theta * q) / price;
    variance += q * (1 - q) * std::pow((theta - 1) / price, 2);
  }
  const auto rows = static_cast<double>(forecasts.size());
  if (!averaged) return logs / rows;
  // Taylor's second order, which the geometric mean bounds from below where payoffs are skewed.
  return std::max(logs / rows, std::log(mean / rows) - variance / (2 * mean * mean));
}

}  // namespace

double calibration_reach(const BinaryRows& rows, const StepWeights& step_weights, double enough) {
  const double mixing = std::log(16.0 / 5 * kCalibrationStakes);
  // One of the two stakes ln theta = +-1 gains at least this much for each unit of variance.
  constexpr double kLeastGain = 0.65;
  double at_least = -mixing;
  for (std::size_t i = 0; i < step_weights.size(); ++i) {
    const Bundle bundle = step_weights[i];
    for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
      at_least += kLeastGain * bundle.weight * rows.forecasts[row] * (1 - rows.forecasts[row]);
    }
    if (at_least >= enough) return at_least;
  }

  double reach = at_least;
  for (const double sign : {1, -1}) {
    std::array<double, 4> logs{};
    for (std::size_t i = 0; i < step_weights.size() && std::ranges::max(logs) - mixing < enough;
         ++i) {
      const Bundle bundle = step_weights[i];
      const auto forecasts = rows.slice(bundle.begin, bundle.end).forecasts;
      for (std::size_t j = 0; j < logs.size(); ++j) {
        logs[j] += bundle.total_weight() *
                   expected_log_payoff(forecasts, sign > 0 ? 4 : 0.25, sign * 4 / (1U << j),
                                       step_weights.cautious() && forecasts.size() > 1);
      }
    }
    reach = std::max(reach, log_sum_exp(logs) - mixing);
  }
  return reach;
}

}  // namespace forecheck
