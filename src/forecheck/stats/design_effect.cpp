#include "forecheck/stats/design_effect.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/stats/scored_rows.hpp"

namespace forecheck {
namespace {

template <class Value>
std::optional<double> variance_ratio(const Record& scored, const Value& value) {
  double mean = 0;
  for (std::size_t row = 0; row < scored.rows(); ++row) mean += value(row);
  mean /= static_cast<double>(scored.rows());

  double by_step = 0;
  double by_row = 0;
  for (std::size_t step = 0, row = 0; step < scored.steps(); ++step) {
    double sum = 0;
    for (const std::size_t end = scored.step_begin(step + 1); row < end; ++row) {
      const double centred = value(row) - mean;
      sum += centred;
      by_row += centred * centred;
    }
    by_step += sum * sum;
  }
  constexpr double kRoundingVariance = 1e-18;
  if (by_row <= kRoundingVariance * static_cast<double>(scored.rows())) return std::nullopt;
  return by_step / by_row;
}

}  // namespace

bool is_clearly_large(double design_effect, std::size_t steps) {
  return design_effect >
         std::max(kLargeDesignEffect, 1 + 3 * std::sqrt(2 / static_cast<double>(steps)));
}

std::optional<double> design_effect(const Record& scored, std::span<const double> u) {
  if (scored.steps() < 2) return std::nullopt;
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
