#include "forecheck/stats/scored_rows.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {
ScoredRows::ScoredRows(const Record& record) : view_(record) {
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
