#include "forecheck/stats/rounds/planning.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <utility>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/rounds/rounds.hpp"

namespace forecheck {
namespace {

constexpr double kOverhead = 2;
/// What the tests on rounds lose, in deviations of one round, by capping the largest gain.
constexpr double kCapCost = 0.5;

template <class Suffices>
double fewest_units(const Suffices& suffices) {
  constexpr double kMostUnits = 1e30;
  double too_few = kFewestRounds - 1;
  double enough = kFewestRounds;
  while (enough < kMostUnits && !suffices(enough)) too_few = std::exchange(enough, 4 * enough);
  while (enough - too_few > std::max(1.0, enough / 1000)) {
    const double middle = std::floor(std::midpoint(too_few, enough));
    (suffices(middle) ? enough : too_few) = middle;
  }
  return enough;
}

/// The least n for which n drift - z spread sqrt(n) reaches the target.
double steps_to_reach(double target, double drift, double spread, double power) {
  const double margin = normal_quantile(power) * spread;
  return std::pow((margin + std::sqrt(margin * margin + 4 * drift * target)) / (2 * drift), 2);
}

/// The truth's U has mean 0, and a variance that is largest at a probability of 1/2. No forecast
/// can ruin a stake of 0.9 or less, and the best of those alone has to reach the target.
double segments_by_betting(double distance, double trials, double level, double power) {
  const double variance = 1 / (8 * trials * (trials - 1));
  double fewest = std::numeric_limits<double>::infinity();
  for (int halvings = 0; halvings < 12; ++halvings) {
    const double stake = std::ldexp(0.9, -halvings);
    const double drift = stake * distance * distance - stake * stake * variance / 2;
    if (drift <= 0) continue;
    fewest = std::min(fewest, steps_to_reach(std::log(16 * 2 / level), drift,
                                             stake * std::sqrt(variance), power));
  }
  return std::ceil(fewest);
}

}  // namespace

double rows_for_evidence(double growth, double log_needed, double power) {
  return steps_to_reach(log_needed + kOverhead, 1, std::numbers::sqrt2, power) / growth;
}

Interval knowledge_growth(double base_rate, double gain) {
  const double near = gain / (2 * base_rate * (1 - base_rate));
  const double lean = 1 - 2 * base_rate;
  return {std::abs(lean) < 1e-4 ? near : gain * std::log((1 - base_rate) / base_rate) / lean, near};
}

Interval rows_for_knowledge(double base_rate, double gain, double level, double power) {
  constexpr double kFewestEvents = 5;
  // What the wider rivals, and the share that is kept for recalibration, cost on average.
  constexpr double kRivalsCost = 1;
  const auto rows_at = [&](double growth, double variance) {
    return std::max(
        steps_to_reach(kOverhead + kRivalsCost - std::log(level), 1, std::sqrt(variance), power) /
            growth,
        kFewestEvents / std::min(base_rate, 1 - base_rate));
  };
  const Interval growth = knowledge_growth(base_rate, gain);
  // Evidence from alerts comes in a few large lumps, so it varies more.
  const double lump = std::abs(std::log(base_rate / (1 - base_rate)));
  return {rows_at(growth.upper, 2), rows_at(growth.lower, 2 * std::max(1.0, lump))};
}

double units_for_firm_test(UnitGain unit, double log_needed, double power) {
  const double margin = normal_quantile(power);
  // ln E is about half the degrees times ln(1 + t^2 / degrees), less the cost of mixing.
  return fewest_units([&](double units) {
    const double needed = std::sqrt((units - 1) * std::expm1(2 * (log_needed + kOverhead) / units));
    const double variance = units * unit.variance;
    return units * unit.mean - unit.worst -
               (margin + kCapCost / std::sqrt(units)) * std::sqrt(variance) >=
           needed * std::sqrt(variance + unit.worst * unit.worst);
  });
}

double units_for_usual_test(UnitGain unit, double level, double power) {
  constexpr double kAmpleDegrees = 1000;
  return fewest_units([&](double units) {
    const double needed = student_beyond(level / 2, std::min(units - 1, kAmpleDegrees));
    return units * unit.mean >= (needed + normal_quantile(power) + kCapCost / std::sqrt(units)) *
                                    std::sqrt(units * unit.variance);
  });
}

std::optional<std::uint64_t> more_rows_needed(double growth, double log_e, double log_needed,
                                              std::uint64_t rows) {
  constexpr std::uint64_t kFewestRows = 10;
  constexpr double kMostRows = 1e18;
  const auto so_far = static_cast<double>(rows);
  const double slower = std::min(growth, (log_e + kOverhead) / so_far);
  if (rows < kFewestRows || !(slower > 0)) return std::nullopt;
  const double total = rows_for_evidence(slower, log_needed, kDefaultPower);
  return static_cast<std::uint64_t>(std::clamp(std::ceil(total - so_far), 1.0, kMostRows));
}

double segments_for_distance(double distance, double trials, double level, double power) {
  // Fewer segments than trials get the single-look interval. In units of 1 / (2 sqrt(trials)), its
  // upper end is 1 / sqrt(level) plus, at worst, the root of a chi-squared over its degrees.
  const double room = 2 * std::sqrt(trials) * distance - 1 / std::sqrt(level);
  constexpr double kMostTried = 10'000;
  for (std::size_t n = 1; room > 0 && static_cast<double>(n) < std::min(trials, kMostTried); ++n) {
    const auto segments = static_cast<double>(n);
    if (1 - chi_squared_tail(segments * room * room, n) >= power) return segments;
  }
  return std::max(trials, segments_by_betting(distance, trials, level, power));
}

std::optional<double> segments_by_theorem(double distance, double trials, double level) {
  const double room = distance - 4 / std::cbrt(trials);
  if (room <= 0) return std::nullopt;
  return std::ceil(std::pow(std::max(2 / room, -std::log(level) / 2), 3));
}

}  // namespace forecheck
