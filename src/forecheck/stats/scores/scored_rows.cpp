#include "forecheck/stats/scores/scored_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include "forecheck/core/parallel.hpp"

namespace forecheck {
namespace {

/// A gap would make the sum NaN. Adding in several lanes is far quicker than testing each row.
bool has_finite_sum(std::span<const double> numbers) {
  constexpr std::size_t kLanes = 8;
  std::array<double, kLanes> sums{};
  std::size_t i = 0;
  for (; i + kLanes <= numbers.size(); i += kLanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < kLanes; ++lane) sums[lane] += numbers[i + lane];
  }
  double sum = std::accumulate(sums.begin(), sums.end(), 0.0);
  for (; i < numbers.size(); ++i) sum += numbers[i];
  return std::isfinite(sum);
}

/// Only the ratios of weights matter, but their sums and products could leave the range of a
/// double. Returns the power of two to divide them by, or 0 if they are safe as they are.
int excess_exponent(std::span<const double> weights) {
  constexpr int kSafeExponent = 64;
  const int exponent = weights.empty() ? 0 : std::ilogb(std::ranges::max(weights));
  return std::abs(exponent) > kSafeExponent ? exponent : 0;
}

}  // namespace

ScoredRows::ScoredRows(const Record& record) : view_(record) {
  const auto parts_with_gaps = [&](std::size_t from, std::size_t to) {
    return has_finite_sum(record.forecasts.subspan(from, to - from)) ? 0 : 1;
  };
  if (record.frame.weights.empty() &&
      (record.kind.has_classes()
           ? sum_chunks(record.forecasts.size(), 8 * kChunkRows, parts_with_gaps) == 0
           : std::ranges::count(record.amounts.forecasts.places, kNoRow) == 0))
    return;
  const auto rows = rows_where(record, [&](std::size_t row) {
    return record.has_forecast(row) && weight_of_row(record, row) > 0;
  });
  if (rows) {
    copy_ = keep_rows(record, *rows);
    view_ = copy_.view();
  }
  if (const int exponent = excess_exponent(view_.frame.weights); exponent != 0) {
    std::vector<double> weights(view_.frame.weights.begin(), view_.frame.weights.end());
    for (double& weight : weights) {
      weight = std::max(std::ldexp(weight, -exponent), std::numeric_limits<double>::min());
    }
    view_.frame.weights = copy_.frame.weights = std::move(weights);
  }
}

Event::Event(const Record& scored, std::size_t index)
    : rows_{scored.forecasts, scored.outcomes, scored.frame.weights} {
  if (scored.kind.is_one_event()) return;
  forecasts_.resize(scored.rows());
  outcomes_.resize(scored.rows());
  for (std::size_t row = 0; row < scored.rows(); ++row) {
    forecasts_[row] = scored.forecast(row)[index];
    outcomes_[row] = scored.outcomes[row] == index ? 1 : 0;
  }
  rows_.forecasts = forecasts_;
  rows_.outcomes = outcomes_;
}

}  // namespace forecheck
