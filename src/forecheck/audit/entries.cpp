#include "forecheck/audit/entries.hpp"

#include <algorithm>

namespace forecheck {
namespace {

/// A column's forecasts for every row of the panel, spread into `storage` if it is sparse.
std::span<const double> on_every_row(const ForecastColumn& column, std::size_t rows,
                                     std::size_t width, std::vector<double>& storage) {
  if (column.rows.empty() && !column.forecasts.empty()) return column.forecasts;
  storage.assign(rows * width, kNoForecast);
  for (std::size_t i = 0; i < column.rows.size(); ++i) {
    std::copy_n(&column.forecasts[i * width], width, &storage[column.rows[i] * width]);
  }
  return storage;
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

EntryRecord::EntryRecord(const Entry& entry, Kind kind) : view_(entry.panel->events(kind)) {
  view_.forecasts = on_every_row(*entry.column, view_.rows(), view_.width(), forecasts_);
  if (const auto baseline = entry.panel->baseline) {
    view_.baseline =
        on_every_row(entry.panel->forecasters[*baseline], view_.rows(), view_.width(), baseline_);
  }
}

}  // namespace forecheck
