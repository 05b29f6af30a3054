#include "forecheck/shape/panels/placement.hpp"

#include <numeric>

#include "forecheck/core/large_vector.hpp"

namespace forecheck::reading {
namespace {

void add_event(Rows& events, const Rows& from, std::size_t row) {
  const auto copy = [row](auto& to, const auto& column) {
    if (!column.empty()) to.push_back(column[row]);
  };
  copy(events.outcomes, from.outcomes);
  for (const Key key : {kTime, kSegment, kSeries, kRunners, kWindow, kAhead, kNaive})
    copy(events.keys[key], from.keys[key]);
  for (std::size_t i = 0; i < kAmountCount; ++i) copy(events.amounts[i], from.amounts[i]);
  events.attributes.resize(from.attributes.size());
  for (std::size_t i = 0; i < from.attributes.size(); ++i)
    copy(events.attributes[i], from.attributes[i]);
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
    if (is_earlier && own.stated.empty() && ruled_out_what_happened(own, forecast, row))
      first = row;
  }
  if (!first) return;
  const std::vector<Names>& sums = recipe.formulas[formula].sums;
  const auto moved = own.moved_certainties.find({formula, own.origin(*first)});
  const auto* const always = recipe.outcome_rule.as<Always>();
  const std::size_t happened = always == nullptr
                                   ? own.outcomes[*first]
                                   : find_label(recipe.labels, always->label).value_or(0);
  column.first_impossible =
      table.locate(moved == own.moved_certainties.end() ? own.origin(*first) : moved->second,
                   sums.empty() ? Names() : sums[sums.size() == 1 ? 0 : happened]);
}

/// Where a submission's rows go in a column. It lists the rows of someone who answered few events,
/// so that memory follows the rows read.
class Seating {
 public:
  Seating(const RowList& places, std::size_t events)
      : places_(places),
        events_(events),
        is_as_read_(places.empty() || (places.size() == events && std::ranges::is_sorted(places))) {
    if (!is_as_read_ && 2 * places.size() < events) order_ = stable_order(places);
  }

  [[nodiscard]] RowList rows() const { return order_.empty() ? RowList() : seated(places_, 0U); }

  /// `values` has as many for each of the submission's rows, or is empty.
  template <class Values, class T>
  [[nodiscard]] Values seated(Values values, T gap) const {
    if (is_as_read_ || values.empty()) return values;
    const std::size_t width = values.size() / places_.size();
    std::vector<T> all = large_vector(order_.empty() ? events_ * width : values.size(), gap);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::size_t from = order_.empty() ? i : order_[i];
      std::copy_n(&values[from * width], width, &all[(order_.empty() ? places_[i] : i) * width]);
    }
    return all;
  }

 private:
  const RowList& places_;
  std::size_t events_;
  bool is_as_read_;
  RowList order_;
};

/// As in ForecastColumn::odds, for each row.
std::vector<double> decimal_odds(const Submission& own, std::size_t market) {
  const std::size_t classes = std::max<std::size_t>(own.width, 2);
  std::vector<double> odds(own.size * classes, kNoForecast);
  for (std::size_t row = 0; row < own.size; ++row) {
    // A lone column is the odds on the event, and says nothing of those against.
    for (std::size_t k = own.books.empty() ? 1 : 0; k < classes; ++k) {
      const double implied =
          probability_of(own.forecast(market, row), k) * (own.books.empty() ? 1 : own.books[row]);
      if (implied > 0) odds[row * classes + k] = 1 / implied;
    }
  }
  return odds;
}

/// With the panel's rows in place of the codes of events.
Updates placed_updates(const Submission& own, const Updates& read, const RowList& places) {
  Updates placed;
  RowList chosen;
  const RowList order = stable_order(places);
  for (RowIndex i = 0; i < own.size; ++i) {
    const RowIndex row = places.empty() ? i : order[i];
    for (const RowIndex& update : std::ranges::equal_range(read.rows, own.keys[kEvent][row])) {
      chosen.push_back(static_cast<RowIndex>(&update - read.rows.data()));
      placed.rows.push_back(places.empty() ? row : places[row]);
    }
  }
  placed.forecasts = gathered(read.forecasts, own.width, chosen);
  placed.shares = gathered(read.shares, 1, chosen);
  placed.baseline = gathered(read.baseline, own.width, chosen);
  return placed;
}

/// `baseline` is the formula that is this forecaster's own baseline, if one is.
void place(Submission& own, std::size_t formula, std::optional<std::size_t> baseline,
           const RowList& places, std::size_t events, ForecastColumn& column) {
  Column<double> forecasts = std::exchange(own.forecasts[formula], {});
  RowList known = std::exchange(column.known_steps, {});
  RowList issued = std::exchange(column.issued, {});
  column.without_forecast += events - own.size;
  if (column.without_forecast == events) return;
  const Seating seating(places, events);
  column.rows = seating.rows();
  column.forecasts = seating.seated(std::move(forecasts), kNoForecast);
  column.known_steps = seating.seated(std::move(known), 0U);
  column.issued = seating.seated(std::move(issued), 0U);
  if (!own.crowds.empty()) {
    column.baseline = seating.seated(std::exchange(own.crowds[formula], {}), kNoForecast);
    column.baseline_amounts.all = own.crowd_stated;
  }
  if (baseline) column.baseline = seating.seated(own.forecasts[*baseline], kNoForecast);
  column.odds = seating.seated(column.odds, kNoForecast);
  if (!own.updates.empty()) column.updates = placed_updates(own, own.updates[formula], places);
}

/// Fills one column from what the rows of every forecaster say of a constant or a baseline. If two
/// say different things of one event, leaves it empty and returns false.
bool place_shared(std::span<const Submission> group, std::size_t formula,
                  const std::vector<RowList>& places, std::size_t events, ForecastColumn& column) {
  const std::size_t width = group.front().width;
  std::vector<double> all(events * width, kNoForecast);
  std::size_t filled = 0;
  column.without_forecast = events;
  column.known_steps.clear();
  column.issued.clear();
  for (std::size_t i = 0; i < group.size(); ++i) {
    for (std::size_t row = 0; row < group[i].size; ++row) {
      const std::span<const double> forecast = group[i].forecast(formula, row);
      double* const held = &all[places[i][row] * width];
      if (std::isnan(forecast[0])) continue;
      if (std::isnan(*held)) {
        std::ranges::copy(forecast, held);
        ++filled;
      } else if (!std::equal(forecast.begin(), forecast.end(), held)) {
        return false;
      }
    }
  }
  column.without_forecast -= filled;
  if (filled > 0) column.forecasts = std::move(all);
  return true;
}

/// All of a column that does not depend on where its rows go.
ForecastColumn column_for(const Table& table, const Recipe& recipe, const Submission& own,
                          std::size_t index, bool is_apart) {
  const Formula& formula = recipe.formulas[index];
  ForecastColumn column{.name = column_name(table, recipe, own, formula, is_apart),
                        .without_outcome = own.without_outcome,
                        .overdue = own.overdue,
                        .only_baseline = formula.only_baseline,
                        .issued = issue_ranks(table, own, index)};
  if (!own.stated.empty()) column.amounts.all = own.stated[index];
  if (recipe.baseline.as<Market>() && !formula.is_market)
    column.odds = decimal_odds(own, recipe.formulas.size() - 1);
  survey(table, recipe, own, index, column);
  return column;
}

}  // namespace

std::optional<Alignment> align(Table& table, const Recipe& recipe,
                               std::span<const Submission> group, Renumbering& scratch) {
  const Key key = recipe.has(kEvent) ? kEvent : kTime;
  const auto repeats_a_time = [](const Submission& own) {
    return std::ranges::adjacent_find(own.keys[kTime]) != own.keys[kTime].end();
  };
  if (recipe.has_outcomes_apart()) return {};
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
        merge_attributes(table, recipe, events, event, own, row);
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
  Names parts = cells_of_key(cells);
  std::ranges::replace(parts, "", "(blank)");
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
    const Submission& own = group[i / count];
    columns[i] = column_for(table, recipe, own, i % count, is_apart);
    columns[i].known_steps = known_steps(table, recipe, own, i % count, places[i / count], steps);
  });
  const auto is_shared = [&](std::size_t i) {
    return group.size() > 1 && recipe.formulas[i].is_shared();
  };
  std::optional<std::size_t> own_baseline;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_shared(i) && !place_shared(group, i, places, events, columns[i])) own_baseline = i;
  }
  parallel_for(columns.size(), [&](std::size_t i) {
    if (!is_shared(i % count))
      place(group[i / count], i % count, own_baseline, places[i / count], events, columns[i]);
  });
  Panel panel;
  panel.forecasters.reserve(columns.size() + (recipe.baseline.as<Crowd>() ? 1 : 0));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_shared(i % count)) {
      Boxed<Location>& first = columns[i % count].first_impossible;
      if (!first) first = columns[i].first_impossible;
      continue;
    }
    if (recipe.baseline_formula == i && group.size() == 1)
      panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[i]));
  }
  for (std::size_t i = 0; i < count; ++i) {
    if (!is_shared(i)) continue;
    columns[i].odds = {};  // A constant has no row of its own to bet in.
    if (recipe.baseline_formula == i) panel.baseline = panel.forecasters.size();
    panel.forecasters.push_back(std::move(columns[i]));
  }
  return panel;
}

}  // namespace forecheck::reading
