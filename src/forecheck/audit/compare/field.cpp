#include "forecheck/audit/compare/field.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

Field::Field(const Panel& panel, Kind kind) : events_(panel.events(kind)) {
  answers_.reserve(panel.forecasters.size());
  for (const ForecastColumn& column : panel.forecasters) answers_.push_back(answers_of(column));
}

Field::Answers Field::answers_of(const ForecastColumn& column) const {
  const std::size_t width = events_.width();
  Answers answers;
  answers.complete =
      column.without_forecast == 0 && column.forecasts.size() == events_.rows() * width;
  if (answers.complete) {
    answers.forecasts = column.forecasts;
    return answers;
  }
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const double* const forecast = &column.forecasts[i * width];
    if (std::isnan(*forecast)) continue;
    answers.rows.push_back(column.rows.empty() ? static_cast<RowIndex>(i) : column.rows[i]);
    answers.owned.insert(answers.owned.end(), forecast, forecast + width);
  }
  answers.forecasts = answers.owned;  // Moving a vector leaves its elements where they are.
  return answers;
}

Record Field::paired(std::size_t first, std::size_t second, OwnedRecord& storage) const {
  const Answers& own = answers_[first];
  const Answers& rival = answers_[second];
  if (own.complete && rival.complete) {
    return {events_.kind, events_.outcomes, own.forecasts, rival.forecasts, events_.frame};
  }

  const std::size_t width = events_.width();
  const std::size_t own_rows = own.forecasts.size() / width;
  const std::size_t rival_rows = rival.forecasts.size() / width;
  const std::size_t most = std::min(own_rows, rival_rows);
  std::vector<double> forecasts(most * width);
  std::vector<double> baseline(most * width);
  std::vector<RowIndex> rows(most);
  std::size_t shared = 0;
  // Each row is written before it is known to be shared, since a branch would be mispredicted.
  for (std::size_t i = 0, j = 0; i < own_rows && j < rival_rows;) {
    const auto row = own.complete ? static_cast<RowIndex>(i) : own.rows[i];
    const auto rival_row = rival.complete ? static_cast<RowIndex>(j) : rival.rows[j];
    rows[shared] = row;
    for (std::size_t k = 0; k < width; ++k) {
      forecasts[shared * width + k] = own.forecasts[i * width + k];
      baseline[shared * width + k] = rival.forecasts[j * width + k];
    }
    shared += static_cast<std::size_t>(row == rival_row);
    i += static_cast<std::size_t>(row <= rival_row);
    j += static_cast<std::size_t>(rival_row <= row);
  }
  forecasts.resize(shared * width);
  baseline.resize(shared * width);
  storage = keep_rows(events_, std::span(rows).first(shared));
  storage.forecasts = std::move(forecasts);
  storage.baseline = std::move(baseline);
  return storage.view();
}

}  // namespace forecheck
