#include "forecheck/shape/placement.hpp"

#include <numeric>

#include "forecheck/core/large_vector.hpp"
#include "forecheck/core/parallel.hpp"

namespace forecheck::reading {
namespace {

void add_event(Rows& events, const Rows& from, std::size_t row) {
  const auto copy = [row](auto& to, const auto& column) {
    if (!column.empty()) to.push_back(column[row]);
  };
  copy(events.outcomes, from.outcomes);
  for (const Key key : {kTime, kSegment, kSeries, kRunners}) copy(events.keys[key], from.keys[key]);
  for (std::size_t i = 0; i < kAmountCount; ++i) copy(events.amounts[i], from.amounts[i]);
  events.origins.push_back(from.origin(row));
  ++events.size;
}

/// Takes in another forecaster's row about an event, and says whether their times differ.
bool merge_event(Rows& events, std::size_t event, const Rows& from, std::size_t row) {
  events.origins[event] = std::min(events.origins[event], from.origin(row));
  if (std::vector<Code>& runners = events.keys[kRunners]; !runners.empty())
    runners[event] = std::max(runners[event], from.keys[kRunners][row]);
  if (from.keys[kTime].empty()) return false;
  // The latest: placed earlier, a forecaster could know outcomes that the history lacks.
  Code& time = events.keys[kTime][event];
  return std::exchange(time, std::max(time, from.keys[kTime][row])) != from.keys[kTime][row];
}

Alignment in_time_order(Alignment alignment) {
  Rows& events = alignment.events;
  const std::vector<Code>& times = events.keys[kTime];
  if (!times.empty() && std::ranges::adjacent_find(times, std::greater_equal()) == times.end())
    return alignment;
  // The event key is free, and carries each event's old number through the sorting.
  std::vector<Code>& old_place = events.keys[kEvent];
  old_place.resize(events.size);
  std::iota(old_place.begin(), old_place.end(), 0);
  events.sort_by(events.origins);
  events.sort_by(times);
  RowList new_place(events.size);
  for (RowIndex place = 0; place < events.size; ++place) new_place[old_place[place]] = place;
  for (RowList& places : alignment.places) {
    for (RowIndex& place : places) place = new_place[place];
  }
  return alignment;
}

bool ruled_out_what_happened(const Rows& rows, std::span<const double> forecast, std::size_t row) {
  if (rows.amounts[kTrials].empty()) {
    const Outcome outcome = rows.outcomes[row];
    return forecast.size() > 1 ? forecast[outcome] == 0 : forecast[0] == 1 - outcome;
  }
  const double successes = rows.amounts[kSuccesses][row];
  return (forecast[0] == 0 && successes > 0) ||
         (forecast[0] == 1 && successes < rows.amounts[kTrials][row]);
}

/// Counts a formula's gaps, and finds the first row in the files whose outcome it ruled out.
void survey(const Table& table, const Recipe& recipe, const Submission& own, std::size_t formula,
            ForecastColumn& column) {
  std::optional<std::size_t> first;
  for (std::size_t row = 0; row < own.size && !own.all_uncertain; ++row) {
    const std::span<const double> forecast = own.forecast(formula, row);
    if (own.width == 1 && 0 < forecast[0] && forecast[0] < 1) continue;
    column.without_forecast += std::isnan(forecast[0]) ? 1 : 0;
    const bool is_earlier = !first || own.origin(row) < own.origin(*first);
    if (is_earlier && !recipe.is_amount() && ruled_out_what_happened(own, forecast, row))
      first = row;
  }
  if (!first) return;
  const std::vector<Names>& sums = recipe.formulas[formula].sums;
  const auto moved = own.moved_certainties.find({formula, own.origin(*first)});
  const std::string& always = recipe.options.always;
  const std::size_t happened =
      always.empty() ? own.outcomes[*first] : find_label(recipe.labels, always).value_or(0);
  column.first_impossible =
      table.locate(moved == own.moved_certainties.end() ? own.origin(*first) : moved->second,
                   sums.empty() ? Names() : sums[sums.size() == 1 ? 0 : happened]);
}

/// Lists the rows of someone who answered few events, so that memory follows the rows read.
void place(Submission& own, std::size_t formula, const RowList& places, std::size_t events,
           ForecastColumn& column) {
  const Column<double> forecasts = std::exchange(own.forecasts[formula], {});
  RowList known = std::exchange(column.known_steps, {});
  column.without_forecast += events - own.size;
  if (column.without_forecast == events) return;
  if (places.empty() || (places.size() == events && std::ranges::is_sorted(places))) {
    column.forecasts = forecasts;
    column.known_steps = std::move(known);
  } else if (2 * places.size() < events) {
    const RowList order = stable_order(places);
    for (const RowIndex row : order) column.rows.push_back(places[row]);
    column.forecasts = gathered(forecasts, own.width, order);
    for (std::size_t i = 0; i < known.size(); ++i) column.known_steps.push_back(known[order[i]]);
  } else {
    std::vector<double> all = large_vector(events * own.width, kNoForecast);
    for (std::size_t row = 0; row < places.size(); ++row) {
      std::copy_n(&forecasts[row * own.width], own.width, &all[places[row] * own.width]);
    }
    column.forecasts = std::move(all);
    column.known_steps.resize(known.empty() ? 0 : events);
    for (std::size_t row = 0; row < known.size(); ++row)
      column.known_steps[places[row]] = known[row];
  }
}

/// Fills one column from what the rows of every forecaster say of a constant or a baseline.
void place_shared(const Table& table, std::span<const Submission> group, std::size_t formula,
                  const std::vector<RowList>& places, std::size_t events, ForecastColumn& column) {
  const std::size_t width = group.front().width;
  std::vector<double> all(events * width, kNoForecast);
  column.without_forecast = events;
  column.known_steps.clear();
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (std::size_t row = 0; row < group[i].size; ++row) {
      const std::span<const double> forecast = group[i].forecast(formula, row);
      double* const held = &all[places[i][row] * width];
      if (std::isnan(forecast[0])) continue;
      if (std::isnan(*held)) {
        std::ranges::copy(forecast, held);
        --column.without_forecast;
      } else if (!std::equal(forecast.begin(), forecast.end(), held)) {
        throw InputError(table.locate(group[i].origin(row), {column.name}),
                         "the baseline differs between two forecasters' rows for one event",
                         "Give each event one baseline, or take one forecaster with ⟦--where⟧.");
      }
    }
  }
  if (column.without_forecast < events) column.forecasts = std::move(all);
}

}  // namespace

std::optional<Alignment> align(Table& table, const Recipe& recipe,
                               std::span<const Submission> group, Renumbering& scratch) {
  const Key key = recipe.has(kEvent) ? kEvent : kTime;
  const auto repeats_a_time = [](const Submission& own) {
    return std::ranges::adjacent_find(own.keys[kTime]) != own.keys[kTime].end();
  };
  if (key == kTime && (!recipe.has(kTime) || std::ranges::any_of(group, repeats_a_time))) return {};
  Alignment alignment;
  Rows& events = alignment.events;
  scratch.restart();
  for (const Submission& own : group) {
    RowList& places = alignment.places.emplace_back(large_vector<RowIndex>(own.size));
    for (std::size_t row = 0; row < own.size; ++row) {
      const RowIndex event = places[row] = scratch(own.keys[key][row]);
      if (event == events.size) {
        add_event(events, own, row);
      } else if (same_facts(events, event, own, row)) {
        table.ledger.retimed += merge_event(events, event, own, row) ? 1 : 0;
      } else if (key == kTime) {
        return {};
      } else {
        table.refuse_event(
            own, row,
            "has other counts, or another series, segment or weight, in " +
                describe(table.locate(events.origin(event))),
            "Add the column that tells the two apart to ⟦--event⟧, or correct the rows.");
      }
    }
  }
  return in_time_order(std::move(alignment));
}

std::string display_name(std::string_view cells) {
  Names parts;
  for (const std::string_view cell : split_at(cells, kKeyJoint))
    parts.emplace_back(cell.empty() ? "(blank)" : cell);
  return join(parts, ", ");
}

std::string column_name(const Table& table, const Recipe& recipe, const Submission& own,
                        const Formula& formula, bool is_apart) {
  if (!recipe.is_long() || formula.only_baseline || (formula.constant && !is_apart))
    return formula.name;
  const std::string forecaster = display_name(table.forecasters[own.forecaster]);
  const bool has_one = std::ranges::count(recipe.formulas, false, &Formula::is_shared) == 1;
  return has_one && !formula.constant ? forecaster : forecaster + ":" + formula.name;
}

Panel place_forecasts(const Table& table, const Recipe& recipe, std::span<Submission> group,
                      const std::vector<RowList>& places, std::size_t events, const Steps& steps,
                      bool is_apart) {
  const std::size_t count = recipe.formulas.size();
  std::vector<ForecastColumn> columns(group.size() * count);
  parallel_for(columns.size(), [&](std::size_t i) {
    const Formula& formula = recipe.formulas[i % count];
    columns[i] = {.name = column_name(table, recipe, group[i / count], formula, is_apart),
                  .without_outcome = group[i / count].without_outcome,
                  .only_baseline = formula.only_baseline};
    if (recipe.is_amount()) columns[i].stated = group[i / count].stated[i % count];
    survey(table, recipe, group[i / count], i % count, columns[i]);
    columns[i].known_steps =
        known_steps(table, recipe, group[i / count], i % count, places[i / count], steps);
  });
  const auto is_shared = [&](std::size_t i) {
    return group.size() > 1 && recipe.formulas[i].is_shared();
  };
  Panel panel;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_shared(i % count)) {
      std::optional<Location>& first = columns[i % count].first_impossible;
      if (!first) first = columns[i].first_impossible;
      continue;
    }
    place(group[i / count], i % count, places[i / count], events, columns[i]);
    if (recipe.baseline == i && group.size() == 1) panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[i]));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_shared(i)) continue;
    place_shared(table, group, i, places, events, columns[i]);
    if (recipe.baseline == i) panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[i]));
  }
  return panel;
}

}  // namespace forecheck::reading
