#include "forecheck/kinds/probabilities/charts.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace forecheck::report {
namespace {

Interval plain_range(Members forecasters, std::size_t event) {
  constexpr double kWorthShowing = 0.02;
  Interval used{1, 0};
  for (const ForecasterResult* forecaster : forecasters) {
    for (const IsotonicBlock& block : probability_scores(*forecaster).events[event].curve) {
      const bool is_large = block.rows >= kWorthShowing * static_cast<double>(forecaster->rows);
      used.lower = std::min({used.lower, block.lowest, is_large ? block.frequency() : 1});
      used.upper = std::max({used.upper, block.highest, is_large ? block.frequency() : 0});
    }
  }
  Interval range{0, 1};
  for (const double width : {0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001}) {
    if (used.upper <= 0.95 * width) range = {0, width};
    if (used.lower >= 1 - 0.95 * width) range = {1 - width, 1};
  }
  return range;
}

/// The share of rows that would be in the last tenth of the range, at 0 or at 1.
double crowding(Members forecasters, std::size_t event, Interval range) {
  const double corner = (range.upper - range.lower) / 10;
  double most = 0;
  for (const ForecasterResult* one : forecasters) {
    double rows = 0;
    for (const BandPoint& cell : probability_findings(*one).bands[event]) {
      const double from_end = std::min(cell.forecast, 1 - cell.forecast);
      if (0 < from_end && from_end < corner) rows += cell.rows;
    }
    most = std::max(most, rows / static_cast<double>(one->rows));
  }
  return most;
}

/// All the forecasts and frequencies that are not certain, with room to spare.
Interval odds_range(Members forecasters, std::size_t event) {
  constexpr double kLeast = 1e-6;
  Interval used{1 - kLeast, kLeast};
  for (const ForecasterResult* one : forecasters) {
    for (const IsotonicBlock& block : probability_scores(*one).events[event].curve) {
      for (const double chance : {block.lowest, block.highest, block.frequency()}) {
        if (chance <= 0 || chance >= 1) continue;
        used = {std::clamp(chance, kLeast, used.lower), std::clamp(chance, used.upper, 1 - kLeast)};
      }
    }
  }
  return {used.lower / (2 - used.lower), 2 * used.upper / (1 + used.upper)};  // Odds x 1/2 and 2.
}

}  // namespace

ChanceScale ChanceScale::suiting(Members forecasters, std::size_t event) {
  const Interval range = plain_range(forecasters, event);
  const double rate = probability_scores(*forecasters.front()).events[event].base_rate;
  if (std::abs(rate - 0.5) < 0.4 || crowding(forecasters, event, range) < 0.4) return {range};
  return {odds_range(forecasters, event), true};
}

Axis ChanceScale::axis(std::string title) const {
  if (is_log_odds) return log_odds_axis(std::move(title), range.lower, range.upper);
  return {std::move(title), range.lower, range.upper, true};
}

double ChanceScale::place(double chance) const {
  if (!is_log_odds) return chance;
  const double shown = std::clamp(chance, range.lower, range.upper);
  return std::log(shown / (1 - shown));
}

double ChanceScale::chance_at(double place) const {
  return is_log_odds ? 1 / (1 + std::exp(-place)) : place;
}

}  // namespace forecheck::report
