#include "forecheck/stats/rounds/design_effect.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/rounds/round_test.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {
namespace {

template <class Value>
std::optional<double> variance_ratio(const Record& scored, const Value& value) {
  if (scored.steps() < 2) return std::nullopt;
  std::vector<RoundSum> sums(scored.steps());
  const double shift = value(0);  // So that a constant leaves no rounding.
  double total = 0;
  double squares = 0;
  for (std::size_t step = 0, row = 0; step < sums.size(); ++step) {
    for (const std::size_t end = scored.step_begin(step + 1); row < end; ++row) {
      const double u = value(row) - shift;
      sums[step].rows += 1;
      sums[step].gain += u;
      squares += u * u;
    }
    total += sums[step].gain;
  }
  const auto rows = static_cast<double>(scored.rows());
  const double by_row = squares - total * total / rows;
  constexpr double kRoundingVariance = 1e-18;
  if (by_row <= kRoundingVariance * rows) return std::nullopt;
  return plain_variance(sums) / by_row;
}

}  // namespace

bool is_clearly_large(double design_effect, std::size_t steps) {
  return design_effect > 1 + std::max(0.5, 3 * std::sqrt(2 / static_cast<double>(steps - 1)));
}

std::optional<double> design_effect(const Record& scored, std::span<const double> u) {
  return variance_ratio(scored, [u](std::size_t row) { return u[row]; });
}

std::optional<double> design_effect(const Record& scored) {
  std::optional<double> largest;
  if (scored.steps() < 2) return largest;
  for (std::size_t index = 0; index < scored.width(); ++index) {
    const Event event(scored, index);
    const auto y = event.rows().outcomes;
    const auto p = event.rows().forecasts;
    const double rate = static_cast<double>(std::accumulate(y.begin(), y.end(), std::size_t{0})) /
                        static_cast<double>(y.size());
    const auto residual = [&](std::size_t row) { return y[row] - p[row]; };
    const auto gain = [&](std::size_t row) {
      return (y[row] - rate) * (y[row] - rate) - residual(row) * residual(row);
    };
    largest = std::max({largest, variance_ratio(scored, residual), variance_ratio(scored, gain)});
  }
  return largest;
}

}  // namespace forecheck
