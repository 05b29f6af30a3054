#include "forecheck/audit/entries.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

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

std::vector<Entry> entries_of(const Dataset& dataset) {
  std::vector<Entry> entries;
  for (const Panel& panel : dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (!column.only_baseline) entries.push_back({&panel, &column});
    }
  }
  return entries;
}

Answers Answers::in(const ForecastColumn& column, std::size_t width) {
  Answers answers;
  for (std::size_t i = 0; i * width < column.forecasts.size(); ++i) {
    const double* const forecast = &column.forecasts[i * width];
    if (std::isnan(*forecast)) continue;
    answers.rows.push_back(column.rows.empty() ? static_cast<RowIndex>(i) : column.rows[i]);
    if (!column.known_steps.empty()) answers.known_steps.push_back(column.known_steps[i]);
    answers.forecasts.insert(answers.forecasts.end(), forecast, forecast + width);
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
  const std::optional<std::size_t> index = entry.panel->baseline;
  const ForecastColumn* const baseline = index ? &entry.panel->forecasters[*index] : nullptr;
  view_.stated = entry.column->stated.get();
  if (baseline != nullptr) view_.baseline_stated = baseline->stated.get();
  if (answers_every_event(*entry.column, view_) &&
      (baseline == nullptr || baseline->forecasts.size() == entry.column->forecasts.size())) {
    view_.forecasts = entry.column->forecasts;
    if (baseline != nullptr) view_.baseline = baseline->forecasts;
    return;
  }
  answers_ = Answers::in(*entry.column, kind.width());
  if (baseline != nullptr) answers_.baseline = looked_up(*baseline, answers_.rows, kind.width());
  copy_ = answers_.to_record(view_);
  view_ = copy_.view();
}

}  // namespace forecheck
