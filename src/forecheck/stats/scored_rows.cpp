#include "forecheck/stats/scored_rows.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/cautious.hpp"

namespace forecheck {
namespace {

bool is_scored(const Record& record, std::size_t row) {
  return record.has_forecast(row) && (record.weights.empty() || record.weights[row] > 0);
}

template <class T>
std::vector<T> scored_part(const Record& record, std::size_t scored, std::span<const T> column) {
  std::vector<T> kept;
  if (column.empty()) return kept;
  const std::size_t width = column.size() / record.rows();
  kept.reserve(scored * width);
  for (std::size_t row = 0; row < record.rows(); ++row) {
    if (!is_scored(record, row)) continue;
    for (std::size_t k = 0; k < width; ++k) kept.push_back(column[row * width + k]);
  }
  return kept;
}

}  // namespace

ScoredRows::ScoredRows(const Record& record) : view_(record) {
  const std::size_t scored =
      sum_chunks(record.rows(), kChunkRows, [&](std::size_t begin, std::size_t end) {
        std::size_t count = 0;
        for (std::size_t row = begin; row < end; ++row) count += is_scored(record, row) ? 1 : 0;
        return count;
      });
  if (scored == record.rows()) return;

  view_.outcomes = outcomes_ = scored_part(record, scored, record.outcomes);
  view_.forecasts = forecasts_ = scored_part(record, scored, record.forecasts);
  view_.baseline = baseline_ = scored_part(record, scored, record.baseline);
  view_.segments = segments_ = scored_part(record, scored, record.segments);
  view_.weights = weights_ = scored_part(record, scored, record.weights);
  RowIndex kept = 0;
  std::size_t row = 0;
  for (const RowIndex end : record.step_ends) {
    const RowIndex before = kept;
    for (; row < end; ++row) kept += is_scored(record, row) ? 1 : 0;
    if (kept > before) step_ends_.push_back(kept);
  }
  view_.step_ends = step_ends_;
}

std::vector<double> cautious_weights(const Record& scored) {
  std::vector<double> weights;
  if (!is_cautious(scored)) return weights;
  weights.reserve(scored.rows());
  for (std::size_t step = 0; step < scored.steps(); ++step) {
    const std::size_t together = scored.step_begin(step + 1) - scored.step_begin(step);
    weights.insert(weights.end(), together, cautious_weight(scored.timing, together));
  }
  return weights;
}

Event::Event(const Record& scored, std::size_t index)
    : rows_{scored.forecasts, scored.outcomes, scored.weights} {
  if (scored.classes == 2) return;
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
