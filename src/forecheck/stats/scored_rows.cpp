#include "forecheck/stats/scored_rows.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/cautious.hpp"

namespace forecheck {
namespace {

bool is_scored(const Record& record, std::size_t row) {
  return record.has_forecast(row) &&
         (record.frame.weights.empty() || record.frame.weights[row] > 0);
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

  std::vector<RowIndex> rows;
  rows.reserve(scored);
  for (RowIndex row = 0; row < record.rows(); ++row) {
    if (is_scored(record, row)) rows.push_back(row);
  }
  copy_ = keep_rows(record, rows);
  view_ = copy_.view();
}

std::vector<double> cautious_weights(const Record& scored) {
  std::vector<double> weights;
  if (!is_cautious(scored)) return weights;
  weights.reserve(scored.rows());
  for (std::size_t step = 0; step < scored.steps(); ++step) {
    const std::size_t together = scored.step_begin(step + 1) - scored.step_begin(step);
    weights.insert(weights.end(), together, cautious_weight(scored.frame.timing, together));
  }
  return weights;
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
