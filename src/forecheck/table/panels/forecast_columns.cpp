#include "forecheck/table/panels/forecast_columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

bool ruled_out_what_happened(const Series& series, std::span<const double> forecast,
                             std::size_t row) {
  if (series.amounts[kTrials].empty()) {
    const Outcome outcome = series.outcomes[row];
    return forecast.size() > 1 ? forecast[outcome] == 0 : forecast[0] == 1 - outcome;
  }
  const double successes = series.amounts[kSuccesses][row];
  return (forecast[0] == 0 && successes > 0) ||
         (forecast[0] == 1 && successes < series.amounts[kTrials][row]);
}

std::optional<Location> first_impossible(const Context& context, const Series& series,
                                         std::size_t source) {
  const std::vector<double>& forecasts = series.forecasts[source];
  if (forecasts.empty()) return std::nullopt;
  const std::size_t width = forecasts.size() / series.size();
  std::optional<std::size_t> first;
  for (std::size_t row = 0; row < series.size(); ++row) {
    const double* const forecast = &forecasts[row * width];
    if (width == 1 && 0 < *forecast && *forecast < 1) continue;
    if (ruled_out_what_happened(series, {forecast, width}, row) &&
        (!first || series.origins[row] < series.origins[*first])) {
      first = row;
    }
  }
  if (!first) return std::nullopt;
  const std::vector<Names>& sums = context.plan.sources[source].sums;
  const auto moved = series.moved_certainties.find({source, series.origins[*first]});
  return context.table.origins.locate(
      moved == series.moved_certainties.end() ? series.origins[*first] : moved->second,
      sums.empty() ? Names() : sums[sums.size() == 1 ? 0 : series.outcomes[*first]]);
}

std::string name_of(const Context& context, const Series& series, const Source& source,
                    bool alone) {
  if (!context.is_long() || source.only_baseline) return source.name;
  const std::vector<Source>& sources = context.plan.sources;
  const auto own =
      std::ranges::count_if(sources, [](const Source& one) { return !one.is_shared(); });
  if (source.constant && !alone) return source.name;
  const std::string forecaster = display_name(context.table.forecasters[series.forecaster]);
  return own == 1 && !source.constant ? forecaster : forecaster + ":" + source.name;
}

void place(std::vector<double> forecasts, std::span<const RowIndex> places, std::size_t events,
           ForecastColumn& column) {
  if (places.empty() || (places.size() == events && std::ranges::is_sorted(places))) {
    column.forecasts = std::move(forecasts);
    return;
  }
  const std::size_t width = forecasts.size() / places.size();
  if (2 * places.size() < events) {
    for (const RowIndex row : stable_order(places)) {
      column.rows.push_back(places[row]);
      for (const double p : std::span(forecasts).subspan(row * width, width))
        column.forecasts.push_back(p);
    }
    return;
  }
  column.forecasts = large_vector(events * width, kNoForecast);
  for (std::size_t row = 0; row < places.size(); ++row) {
    std::copy_n(&forecasts[row * width], width, &column.forecasts[places[row] * width]);
  }
}

/// Fills one column from what the rows of every forecaster say of a constant or a baseline.
void place_shared(const Context& context, std::span<const Series> group, const Alignment& alignment,
                  std::size_t source, ForecastColumn& column) {
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (std::size_t row = 0; row < group[i].size(); ++row) {
      const std::span<const double> forecast = group[i].forecast(source, row);
      column.forecasts.resize(alignment.events.size() * forecast.size(), kNoForecast);
      double* const held = &column.forecasts[alignment.places[i][row] * forecast.size()];
      if (std::isnan(*held)) {
        std::ranges::copy(forecast, held);
      } else if (!std::isnan(forecast[0]) && !std::equal(forecast.begin(), forecast.end(), held)) {
        throw InputError(context.locate(group[i], row, {column.name}),
                         "the baseline differs between two forecasters' rows for one event",
                         "Give each event one baseline, or take one forecaster with --where.");
      }
    }
  }
}

}  // namespace

std::string display_name(std::string_view text) {
  return std::string(text.empty() ? "(blank)" : text);
}

std::vector<ForecastColumn> describe_columns(const Context& context, std::span<const Series> group,
                                             bool alone) {
  std::vector<ForecastColumn> columns;
  for (const Series& series : group) {
    for (std::size_t source = 0; source < context.plan.sources.size(); ++source) {
      ForecastColumn& column = columns.emplace_back();
      column.name = name_of(context, series, context.plan.sources[source], alone);
      column.without_outcome = series.without_outcome;
      column.only_baseline = context.plan.sources[source].only_baseline;
    }
  }
  const std::size_t sources = context.plan.sources.size();
  parallel_for(columns.size(), [&](std::size_t i) {
    columns[i].first_impossible = first_impossible(context, group[i / sources], i % sources);
  });
  return columns;
}

void place_columns(const Context& context, std::span<Series> group, const Alignment& alignment,
                   std::vector<ForecastColumn> columns, Panel& panel) {
  const std::vector<Source>& sources = context.plan.sources;
  const auto is_shared = [&](std::size_t source) {
    return group.size() > 1 && sources[source].is_shared();
  };
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const std::size_t member = i / sources.size();
    const std::size_t source = i % sources.size();
    if (is_shared(source)) {
      if (!columns[source].first_impossible)
        columns[source].first_impossible = columns[i].first_impossible;
      continue;
    }
    place(std::move(group[member].forecasts[source]), alignment.places[member],
          alignment.events.size(), columns[i]);
    if (context.plan.baseline == source && group.size() == 1)
      panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[i]));
  }
  for (std::size_t source = 0; source < sources.size(); ++source) {
    if (!is_shared(source)) continue;
    place_shared(context, group, alignment, source, columns[source]);
    if (context.plan.baseline == source) panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[source]));
  }
}

void count_gaps(Panel& panel) {
  for (ForecastColumn& column : panel.forecasters) {
    std::size_t given = 0;
    if (!column.forecasts.empty()) {
      const std::size_t entries = column.rows.empty() ? panel.outcomes.size() : column.rows.size();
      const auto numbers =
          std::ranges::count_if(column.forecasts, [](double p) { return !std::isnan(p); });
      given = numbers / (column.forecasts.size() / entries);
    }
    column.without_forecast = panel.outcomes.size() - given;
    if (given == 0) {
      column.forecasts = std::vector<double>();
      column.rows.clear();
    }
  }
}

}  // namespace forecheck::table
