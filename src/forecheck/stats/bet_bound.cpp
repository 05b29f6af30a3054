#include "forecheck/stats/bet_bound.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "forecheck/stats/log_sums.hpp"

namespace forecheck {
namespace {

constexpr int kStakes = 16;

/// A lower bound on the mean of sign x, where sign x is never below `worst`.
double lower_bound(std::span<const double> x, std::span<const double> weights, double sign,
                   double worst, double level) {
  std::vector<Factor> bets;
  for (int j = 0; j < kStakes; ++j) {
    const double stake = std::ldexp(0.9, 4 - j);
    if (1 + stake * worst > 0) bets.push_back({1, sign * stake});
  }
  if (bets.empty() || x.empty()) return -std::numeric_limits<double>::infinity();
  std::vector<double> log_wealth(bets.size());
  for (std::size_t first = 0; first < x.size(); first += kTileRows) {
    const std::size_t size = std::min(kTileRows, x.size() - first);
    add_log_sums(x.subspan(first, size), weights.empty() ? weights : weights.subspan(first, size),
                 bets, log_wealth);
  }

  // Newton's method, from where the best stake alone reaches the target. The function is convex
  // and falling, so every iterate stays below the root and is itself a valid bound.
  const double target = std::log(kStakes * 2 / level);
  double sum = -std::numeric_limits<double>::infinity();
  for (std::size_t j = 0; j < bets.size(); ++j) {
    sum = std::max(sum, (log_wealth[j] - target) / std::abs(bets[j].slope));
  }
  constexpr int kIterations = 20;
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    double value = 0;
    double slope = 0;
    for (std::size_t j = 0; j < bets.size(); ++j) {
      const double term = std::exp(log_wealth[j] - std::abs(bets[j].slope) * sum - target);
      value += term;
      slope += std::abs(bets[j].slope) * term;
    }
    sum += std::log(value) * value / slope;
  }
  return sum / (weights.empty() ? static_cast<double>(x.size())
                                : std::accumulate(weights.begin(), weights.end(), 0.0));
}

}  // namespace

Interval bet_bound(std::span<const double> x, std::span<const double> weights, Interval could,
                   double level) {
  return {lower_bound(x, weights, 1, could.lower, level),
          -lower_bound(x, weights, -1, -could.upper, level)};
}

}  // namespace forecheck
