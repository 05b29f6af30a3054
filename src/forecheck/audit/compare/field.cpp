#include "forecheck/audit/compare/field.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

Field::Field(const Panel& panel, std::size_t classes) : panel_(&panel), classes_(classes) {
  answers_.reserve(panel.forecasters.size());
  for (const ForecastColumn& column : panel.forecasters) answers_.push_back(answers_of(column));
  if (std::ranges::all_of(answers_, &Answers::complete)) return;
  for (RowIndex step = 0; step < panel.step_ends.size(); ++step) {
    step_of_row_.resize(panel.step_ends[step], step);
  }
}

Field::Answers Field::answers_of(const ForecastColumn& column) const {
  const std::size_t width = forecast_width(classes_);
  Answers answers;
  answers.complete =
      column.without_forecast == 0 && column.forecasts.size() == panel_->outcomes.size() * width;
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
    return {.classes = classes_,
            .outcomes = panel_->outcomes,
            .forecasts = own.forecasts,
            .baseline = rival.forecasts,
            .step_ends = panel_->step_ends,
            .timing = panel_->timing};
  }

  const std::size_t width = forecast_width(classes_);
  const std::size_t own_rows = own.forecasts.size() / width;
  const std::size_t rival_rows = rival.forecasts.size() / width;
  const std::size_t most = std::min(own_rows, rival_rows);
  storage = {.classes = classes_,
             .outcomes = std::vector<Outcome>(most),
             .forecasts = std::vector<double>(most * width),
             .baseline = std::vector<double>(most * width),
             .timing = panel_->timing};
  std::vector<RowIndex> rows(most);
  std::size_t shared = 0;
  // Each row is written before it is known to be shared, since a branch would be mispredicted.
  for (std::size_t i = 0, j = 0; i < own_rows && j < rival_rows;) {
    const auto row = own.complete ? static_cast<RowIndex>(i) : own.rows[i];
    const auto rival_row = rival.complete ? static_cast<RowIndex>(j) : rival.rows[j];
    rows[shared] = row;
    for (std::size_t k = 0; k < width; ++k) {
      storage.forecasts[shared * width + k] = own.forecasts[i * width + k];
      storage.baseline[shared * width + k] = rival.forecasts[j * width + k];
    }
    shared += static_cast<std::size_t>(row == rival_row);
    i += static_cast<std::size_t>(row <= rival_row);
    j += static_cast<std::size_t>(rival_row <= row);
  }
  storage.outcomes.resize(shared);
  storage.forecasts.resize(shared * width);
  storage.baseline.resize(shared * width);
  for (std::size_t i = 0; i < shared; ++i) {
    storage.outcomes[i] = panel_->outcomes[rows[i]];
    if (step_of_row_.empty()) continue;
    if (i + 1 == shared || step_of_row_[rows[i]] != step_of_row_[rows[i + 1]]) {
      storage.step_ends.push_back(static_cast<RowIndex>(i + 1));
    }
  }
  return storage.view();
}

}  // namespace forecheck
