#include "forecheck/stats/calibration/fault_sizes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "forecheck/stats/numerics/clopper_pearson.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/tile.hpp"
#include "forecheck/stats/rounds/round_test.hpp"

namespace forecheck {
namespace {

constexpr double kOutsideInterval = 0.05;

/// Half the width of the interval for the total gain. The test trims the largest gain, so it is
/// run on both signs.
std::optional<double> margin_of_total(std::vector<RoundSum> sums, const RoundLayout& layout) {
  double margin = 0;
  for (int side = 0; side < 2; ++side) {
    const std::optional<RoundTest> test = test_rounds(sums, layout);
    if (!test) return std::nullopt;
    margin = std::max(
        margin, student_beyond(kOutsideInterval / 2, test->degrees) * std::sqrt(test->variance));
    for (RoundSum& sum : sums) sum.gain = -sum.gain;
  }
  return margin;
}

/// Sums over some rows, where x is the forecast's log odds.
struct LineSums {
  double rows = 0;
  std::array<double, 2> residual{};  ///< Times 1 and x.
  std::array<double, 3> variance{};  ///< Times 1, x and its square.

  void add(const BinaryRows& tile, CalibrationLine line) {
    std::array<double, Tile::kRows> x;
    std::ranges::copy(tile.forecasts, x.begin());
    to_log_odds(std::span(x).first(tile.size()));
    rows += static_cast<double>(tile.size());
    for (std::size_t i = 0; i < tile.size(); ++i) {
      const double chance = 1 / (1 + std::exp(-line.intercept - line.slope * x[i]));
      const double error = tile.outcomes[i] - chance;
      const double own = chance * (1 - chance);
      residual = {residual[0] + error, residual[1] + error * x[i]};
      variance = {variance[0] + own, variance[1] + own * x[i], variance[2] + own * x[i] * x[i]};
    }
  }
};

}  // namespace

std::optional<EventRatio> event_ratio(const BinaryRows& rows, const Rounds& rounds) {
  struct Sums {
    double rows = 0, observed = 0, expected = 0, squares = 0;
  };
  std::vector<Sums> each(rounds.sums());
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    Sums own = each[sum];
    for (; row < end; ++row) {
      const double weight = rows.weight(row);
      const double p = rows.forecasts[row];
      own = {own.rows + weight, own.observed + weight * rows.outcomes[row],
             own.expected + weight * p, own.squares + weight * p * p};
    }
    each[sum] = own;
  });
  Sums all;
  for (const Sums& one : each)
    all = {all.rows + one.rows, all.observed + one.observed, all.expected + one.expected,
           all.squares + one.squares};
  if (!(all.expected > 0)) return std::nullopt;

  const double ratio = all.observed / all.expected;
  const auto least_variance = [&](const Sums& of) {
    return std::max(0.0, ratio * (of.expected - ratio * of.squares));
  };
  std::vector<RoundSum> sums(each.size());
  std::ranges::transform(each, sums.begin(), [&](const Sums& one) {
    return RoundSum{one.rows, one.observed - ratio * one.expected, one.rows, least_variance(one)};
  });
  // Counts of independent trials are no rounds, and their variance is known.
  const std::optional<double> margin =
      !rows.weights.empty() && !rounds.layout().serial
          ? -normal_quantile(kOutsideInterval / 2) * std::sqrt(least_variance(all))
          : margin_of_total(std::move(sums), rounds.layout());
  if (!margin) return EventRatio{ratio, {}};
  // In logarithms, since counts are skewed. With few of them, it also holds the exact interval.
  constexpr double kManyEvents = 30;
  const double factor = all.observed > 0 ? std::exp(*margin / all.observed) : 1;
  Interval interval{ratio / factor, ratio * factor};
  if (std::min(all.observed, all.rows - all.observed) < kManyEvents) {
    const Interval rate =
        clopper_pearson(std::llround(all.observed), std::llround(all.rows), kOutsideInterval);
    interval = {std::min(interval.lower, rate.lower * all.rows / all.expected),
                std::max(interval.upper, rate.upper * all.rows / all.expected)};
  }
  return EventRatio{ratio, interval};
}

std::optional<LineIntervals> line_intervals(const BinaryRows& rows, CalibrationLine line,
                                            const Rounds& rounds) {
  std::vector<LineSums> each(rounds.sums());
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    for (; row < end; row += Tile::kRows)
      each[sum].add(rows.slice(row, std::min(end, row + Tile::kRows)), line);
  });
  std::array<double, 3> h{};
  for (const LineSums& one : each) std::ranges::transform(h, one.variance, h.begin(), std::plus());
  const double determinant = h[0] * h[2] - h[1] * h[1];
  if (!(determinant > 0)) return std::nullopt;
  // A row of the inverse of h turns each round's residuals into its pull on one coefficient.
  const auto around = [&](double value, double a, double b) -> std::optional<Interval> {
    std::vector<RoundSum> sums(each.size());
    std::ranges::transform(each, sums.begin(), [&](const LineSums& one) {
      return RoundSum{
          one.rows, a * one.residual[0] + b * one.residual[1], one.rows,
          a * a * one.variance[0] + 2 * a * b * one.variance[1] + b * b * one.variance[2]};
    });
    const std::optional<double> margin = margin_of_total(std::move(sums), rounds.layout());
    return margin ? std::optional(Interval{value - *margin, value + *margin}) : std::nullopt;
  };
  const auto intercept = around(line.intercept, h[2] / determinant, -h[1] / determinant);
  const auto slope = around(line.slope, -h[1] / determinant, h[0] / determinant);
  return intercept && slope ? std::optional(LineIntervals{*intercept, *slope}) : std::nullopt;
}

}  // namespace forecheck
