#include "forecheck/audit/entries.hpp"

#include <algorithm>

#include "forecheck/core/dates.hpp"
#include "forecheck/stats/numerics/vector_sort.hpp"

namespace forecheck {
namespace {

/// A column's entries for some events.
std::vector<RowIndex> looked_up(const ForecastColumn& column, std::span<const RowIndex> rows) {
  std::vector<RowIndex> entries(rows.begin(), rows.end());
  for (std::size_t i = 0; i < rows.size() && !column.rows.empty(); ++i) {
    const auto found = std::ranges::lower_bound(column.rows, rows[i]);
    entries[i] = found != column.rows.end() && *found == rows[i]
                     ? static_cast<RowIndex>(found - column.rows.begin())
                     : kNoRow;
  }
  return entries;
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

Record with_sides(Record events, Side own, Side baseline) {
  events.forecasts = own.forecasts;
  events.baseline = baseline.forecasts;
  events.amounts.forecasts = own.amounts;
  events.amounts.baseline = baseline.amounts;
  return events;
}

Answers Answers::in(const ForecastColumn& column, Kind kind, std::size_t first_row) {
  Answers answers;
  for (std::size_t entry = 0, end = column.entries(kind); entry < end; ++entry) {
    if (!column.has_entry(entry, kind) || column.row_of(entry) < first_row) continue;
    answers.rows.push_back(column.row_of(entry));
    answers.entries.push_back(static_cast<RowIndex>(entry));
    if (!column.known_steps.empty()) answers.known_steps.push_back(column.known_steps[entry]);
  }
  return answers;
}

OwnedRecord Answers::to_record(const Record& events, Side own, Side baseline) {
  // By step, and then by what was known.
  std::vector<hwy::uint128_t> order(known_steps.size());
  for (std::size_t i = 0, end = 0; i < order.size(); ++i) {
    if (rows[i] >= end) end = events.step_begin(events.step_of(rows[i]) + 1);
    order[i] = {.lo = i, .hi = end << 32U | known_steps[i]};
  }
  if (!std::ranges::is_sorted(order, {}, &hwy::uint128_t::hi)) {
    vector_sort(std::span(order));
    for (std::vector<RowIndex>* column : {&rows, &known_steps, &entries, &baseline_entries}) {
      const std::vector<RowIndex> old = *column;
      for (std::size_t i = 0; i < old.size(); ++i) (*column)[i] = old[order[i].lo];
    }
  }
  OwnedRecord record = keep_rows(events, rows, known_steps);
  record.forecasts = gather_forecasts(own.forecasts, entries, events.width());
  record.baseline = gather_forecasts(baseline.forecasts, baseline_entries, events.width());
  record.amounts.forecasts = gather_forecasts(own.amounts, entries);
  record.amounts.baseline = gather_forecasts(baseline.amounts, baseline_entries);
  return record;
}

bool answers_every_event(const ForecastColumn& column, const Record& events) {
  return column.without_forecast == 0 && column.known_steps.empty() &&
         column.entries(events.kind) == events.rows();
}

EntryRecord::EntryRecord(const Entry& entry, Kind kind) : view_(entry.panel->events(kind)) {
  const ForecastColumn& column = *entry.column;
  const std::optional<std::size_t> index = entry.panel->baseline;
  const ForecastColumn* const shared =
      index && !column.has_baseline() ? &entry.panel->forecasters[*index] : nullptr;
  const Side baseline =
      shared != nullptr ? Side::of(*shared) : Side{column.baseline, column.baseline_amounts.view()};
  if (entry.first_row == 0 && answers_every_event(column, view_) &&
      (shared == nullptr || shared->entries(kind) == view_.rows())) {
    view_ = with_sides(view_, Side::of(column), baseline);
    return;
  }
  answers_ = Answers::in(column, kind, entry.first_row);
  if (shared != nullptr || column.has_baseline())
    answers_.baseline_entries =
        shared != nullptr ? looked_up(*shared, answers_.rows) : answers_.entries;
  copy_ = answers_.to_record(view_, Side::of(column), baseline);
  if (shared != nullptr && shared->is_empty()) {  // It has a baseline still, which is all gaps.
    copy_.baseline.assign(copy_.forecasts.size(), kNoForecast);
    copy_.amounts.baseline =
        gather_forecasts(column.amounts.view(), std::vector(answers_.rows.size(), kNoRow));
  }
  view_ = copy_.view();
}

}  // namespace forecheck
