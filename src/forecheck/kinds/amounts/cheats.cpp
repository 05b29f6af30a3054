#include "forecheck/kinds/amounts/cheats.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "forecheck/kinds/amounts/misses.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck {
namespace {

/// The share of the outcomes that should fall below a quantile.
double aim_at(double level, double misses) {
  const double tail = std::min(0.5, misses * std::min(level, 1 - level));
  return level == 0.5 ? level : level < 0.5 ? tail : 1 - tail;
}

}  // namespace

AmountForecaster rigged(std::vector<double> levels, double misses) {
  const Interval watched = amount::watched_levels({.width = levels.size(), .levels = levels});
  const Interval inside{aim_at(watched.lower, misses), aim_at(watched.upper, misses)};
  for (double& level : levels) level = aim_at(level, misses);
  return [aims = std::move(levels), inside](std::span<const double> outcomes,
                                            RandomStream /*coins*/, std::span<double> quantiles) {
    std::array ranks = {0.5, 0.5};  // After a hit, and after a miss.
    bool missed = false;
    double largest = 1;
    for (std::size_t at = 0; const double outcome : outcomes) {
      // Multiples of the golden ratio fill a range evenly, however many are taken.
      double& rank = ranks[missed ? 1 : 0];
      rank = rank + std::numbers::phi - std::floor(rank + std::numbers::phi);
      for (const double aim : aims) quantiles[at++] = (rank < aim ? 1e6 : -1e6) * largest;
      missed = rank < inside.lower || rank >= inside.upper;
      largest = std::max(largest, std::abs(outcome));
    }
  };
}

void MissSteering::retell(std::span<const double> levels, std::span<const double> outcomes,
                          std::span<double> quantiles) const {
  constexpr double kLeastLeft = 0.02;  // Of a miss, once they are all spent.
  const auto days = static_cast<double>(outcomes.size());
  const auto score_of = [&](double count, double of) {
    return normal_quantile(std::clamp(count, kLeastLeft, of - kLeastLeft) / of);
  };
  for (std::size_t j = 0; j < levels.size(); ++j) {
    double to_come = aim_at(levels[j], misses) * days;
    const double aimed = score_of(to_come, days);
    const double bias = aimed - normal_quantile(levels[j]);
    // The spread of the outcomes about the honest quantile is its unit.
    double mean = 0;
    double squares = 0;
    for (std::size_t day = 0; day < outcomes.size(); ++day) {
      const auto seen = static_cast<double>(day);
      double& quantile = quantiles[day * levels.size() + j];
      const double error = outcomes[day] - quantile;
      const double push = pace == 0 ? 0 : pace * (score_of(to_come, days - seen) - aimed);
      if (day > 1) quantile += std::sqrt(squares / (seen - 1)) * (bias + push);
      to_come -= (levels[j] < 0.5 ? outcomes[day] < quantile : outcomes[day] <= quantile) ? 1 : 0;
      const double surprise = error - mean;
      mean += surprise / (seen + 1);
      squares += surprise * (error - mean);
    }
  }
  // A day's quantiles may have crossed.
  for (std::size_t at = 0; at < quantiles.size() && levels.size() > 1; at += levels.size())
    std::ranges::sort(quantiles.subspan(at, levels.size()));
}

}  // namespace forecheck
