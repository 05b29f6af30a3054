#include "forecheck/table/panels/alignment.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "forecheck/core/large_vector.hpp"

namespace forecheck::table {
namespace {

void add_event(Rows& events, const Rows& from, std::size_t row) {
  const auto copy = [row](auto& to, const auto& column) {
    if (!column.empty()) to.push_back(column[row]);
  };
  copy(events.outcomes, from.outcomes);
  copy(events.origins, from.origins);
  copy(events.keys.time, from.keys.time);
  copy(events.keys.segment, from.keys.segment);
  for (std::size_t i = 0; i < kAmountCount; ++i) copy(events.amounts[i], from.amounts[i]);
}

/// Takes in another forecaster's row about an event.
void merge_event(Rows& events, std::size_t event, const Rows& from, std::size_t row,
                 Findings& findings) {
  events.origins[event] = std::min(events.origins[event], from.origins[row]);
  if (from.keys.time.empty() || events.keys.time[event] == from.keys.time[row]) return;
  // The latest: placed earlier, a forecaster could know outcomes that the history lacks.
  events.keys.time[event] = std::max(events.keys.time[event], from.keys.time[row]);
  ++findings.retimed;
}

void put_in_time_order(Alignment& alignment) {
  Rows& events = alignment.events;
  const std::vector<Code>& times = events.keys.time;
  if (!times.empty() && std::ranges::adjacent_find(times, std::greater_equal()) == times.end())
    return;
  // The event key is free, and carries each event's old number through the sorting.
  events.keys.event.resize(events.size());
  std::iota(events.keys.event.begin(), events.keys.event.end(), 0);
  events.sort_by(events.origins);
  events.sort_by(events.keys.time);
  std::vector<RowIndex> new_place(events.size());
  for (RowIndex place = 0; place < events.size(); ++place)
    new_place[events.keys.event[place]] = place;
  for (std::vector<RowIndex>& places : alignment.places) {
    for (RowIndex& place : places) place = new_place[place];
  }
}

bool times_name_events(const Context& context, std::span<const Series> group) {
  return !context.plan.keys.time.empty() && std::ranges::all_of(group, [](const Series& series) {
    return std::ranges::adjacent_find(series.keys.time) == series.keys.time.end();
  });
}

}  // namespace

std::optional<Alignment> align(const Context& context, std::span<const Series> group,
                               Renumbering& scratch) {
  if (!context.has_events() && !times_name_events(context, group)) return std::nullopt;
  Alignment alignment;
  Rows& events = alignment.events;
  scratch.restart();
  for (const Series& series : group) {
    const std::vector<Code>& keys = context.has_events() ? series.keys.event : series.keys.time;
    std::vector<RowIndex>& places =
        alignment.places.emplace_back(large_vector<RowIndex>(series.size()));
    for (std::size_t row = 0; row < series.size(); ++row) {
      const RowIndex event = places[row] = scratch(keys[row]);
      if (event == events.size()) {
        add_event(events, series, row);
      } else if (same_facts(events, event, series, row)) {
        merge_event(events, event, series, row, context.findings);
      } else if (context.has_events()) {
        throw InputError(
            context.locate(series, row),
            fmt::format("{} has other counts, or another segment or weight, in {}",
                        context.event_of(series, row), describe(context.locate(events, event))),
            "Add the column that tells the two apart to --event, or correct the rows.");
      } else {
        return std::nullopt;
      }
    }
  }
  put_in_time_order(alignment);
  return alignment;
}

Alignment align_alone(Series& series) {
  Alignment alignment;
  std::swap<Rows>(alignment.events, series);
  std::swap(alignment.events.forecasts, series.forecasts);
  alignment.places.resize(1);
  return alignment;
}

}  // namespace forecheck::table
