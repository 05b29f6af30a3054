#include "forecheck/audit/entries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/core/dates.hpp"

namespace forecheck {
namespace {

/// A column's forecasts for some events.
std::vector<double> looked_up(const ForecastColumn& column, std::span<const RowIndex> rows,
                              std::size_t width) {
  std::vector<double> forecasts(rows.size() * width, kNoForecast);
  for (std::size_t i = 0; i < rows.size() && !column.forecasts.empty(); ++i) {
    std::size_t entry = rows[i];
    if (!column.rows.empty()) {
      entry = std::ranges::lower_bound(column.rows, rows[i]) - column.rows.begin();
      if (entry == column.rows.size() || column.rows[entry] != rows[i]) continue;
    }
    std::copy_n(&column.forecasts[entry * width], width, &forecasts[i * width]);
  }
  return forecasts;
}

template <class T>
void reorder(std::vector<T>& values, std::span<const std::size_t> order) {
  const std::vector<T> old = values;
  const std::size_t width = values.size() / order.size();
  for (std::size_t i = 0; i < order.size() && width > 0; ++i)
    std::copy_n(&old[order[i] * width], width, &values[i * width]);
}

}  // namespace

std::vector<Entry> entries_of(const Dataset& dataset, std::optional<std::size_t> last) {
  std::vector<Entry> entries;
  for (const Panel& panel : dataset.panels) {
    const Record events = panel.events(dataset.kind);
    const std::size_t first_row =
        events.step_begin(events.steps() - std::min(events.steps(), last.value_or(SIZE_MAX)));
    for (const ForecastColumn& column : panel.forecasters) {
      if (!column.only_baseline) entries.push_back({&panel, &column, first_row});
    }
  }
  return entries;
}

std::string time_of(const Panel& panel, std::size_t step) {
  if (panel.time_of_step) return panel.time_of_step(step);
  return panel.frame.days.empty() ? "" : date_words(panel.frame.days[step]);
}

Answers Answers::in(const ForecastColumn& column, std::size_t width, std::size_t first_row) {
  Answers answers;
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const double* const forecast = &column.forecasts[i * width];
    const RowIndex row = column.rows.empty() ? static_cast<RowIndex>(i) : column.rows[i];
    if (std::isnan(*forecast) || row < first_row) continue;
    answers.rows.push_back(row);
    if (!column.known_steps.empty()) answers.known_steps.push_back(column.known_steps[i]);
    answers.forecasts.insert(answers.forecasts.end(), forecast, forecast + width);
    if (column.baseline.empty()) continue;
    const double* const own = &column.baseline[i * width];
    answers.baseline.insert(answers.baseline.end(), own, own + width);
  }
  return answers;
}

OwnedRecord Answers::to_record(const Record& events) {
  if (!known_steps.empty()) {
    std::vector<std::pair<std::size_t, RowIndex>> keys(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i)
      keys[i] = {events.step_of(rows[i]), known_steps[i]};
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return std::pair(keys[i], i); });
    reorder(rows, order);
    reorder(known_steps, order);
    reorder(forecasts, order);
    reorder(baseline, order);
  }
  OwnedRecord record = keep_rows(events, rows, known_steps);
  record.forecasts = std::move(forecasts);
  record.baseline = std::move(baseline);
  return record;
}

bool answers_every_event(const ForecastColumn& column, const Record& events) {
  return column.without_forecast == 0 && column.known_steps.empty() &&
         column.forecasts.size() == events.rows() * events.width();
}

EntryRecord::EntryRecord(const Entry& entry, Kind kind) : view_(entry.panel->events(kind)) {
  const ForecastColumn& column = *entry.column;
  const std::optional<std::size_t> index = entry.panel->baseline;
  const ForecastColumn* const shared =
      index && column.baseline.empty() ? &entry.panel->forecasters[*index] : nullptr;
  view_.stated = column.stated.get();
  view_.baseline_stated = (shared != nullptr ? shared->stated : column.baseline_stated).get();
  if (entry.first_row == 0 && answers_every_event(column, view_) &&
      (shared == nullptr || shared->forecasts.size() == column.forecasts.size())) {
    view_.forecasts = column.forecasts;
    view_.baseline = shared != nullptr ? shared->forecasts : column.baseline;
    return;
  }
  answers_ = Answers::in(column, kind.width(), entry.first_row);
  if (shared != nullptr) answers_.baseline = looked_up(*shared, answers_.rows, kind.width());
  copy_ = answers_.to_record(view_);
  view_ = copy_.view();
}

}  // namespace forecheck
