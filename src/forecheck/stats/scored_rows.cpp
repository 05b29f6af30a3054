#include "forecheck/stats/scored_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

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

}  // namespace

ScoredRows::ScoredRows(const Record& record) : view_(record) {
  if (record.frame.weights.empty() && has_finite_sum(record.forecasts)) return;
  const auto rows = rows_where(record, [&](std::size_t row) {
    return record.has_forecast(row) &&
           (record.frame.weights.empty() || record.frame.weights[row] > 0);
  });
  if (!rows) return;
  copy_ = keep_rows(record, *rows);
  view_ = copy_.view();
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
