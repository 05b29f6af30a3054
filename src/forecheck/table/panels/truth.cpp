#include "forecheck/table/panels/truth.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/table/panels/categories.hpp"
#include "forecheck/table/rows/collect.hpp"

namespace forecheck::table {
namespace {

Plan plan_for_truth(const Context& context, const Header& header) {
  const Plan& whole = context.plan;
  Plan plan;
  plan.outcome = whole.outcome;
  plan.keys.event = whole.keys.event;
  // --happened marks a row, so it cannot do without the row's category.
  if (!whole.keys.category.empty() &&
      (header.has(whole.keys.category.front()) || !context.options.happened.empty())) {
    plan.keys.category = whole.keys.category;
  }
  for (const Condition& condition : whole.conditions) {
    if (header.has(condition.column())) plan.conditions.push_back(condition);
  }
  return plan;
}

/// Drops the rows about events that nobody forecast.
void keep_forecast_events(Table& truth, std::size_t events) {
  for (Series& series : truth.series) {
    std::vector<RowIndex> wanted;
    for (RowIndex row = 0; row < series.size(); ++row) {
      if (series.keys.event[row] < events) wanted.push_back(row);
    }
    series.take(wanted);
  }
}

std::vector<Outcome> outcomes_by_event(const Table& truth, std::size_t events) {
  std::vector<Outcome> outcomes(events, kNoOutcome);
  for (const Series& series : truth.series) {
    for (std::size_t row = 0; row < series.size(); ++row) {
      const Code event = series.keys.event[row];
      const Outcome outcome = series.outcomes[row];
      if (outcome == kNoOutcome) continue;
      if (outcomes[event] != kNoOutcome && outcomes[event] != outcome) {
        throw InputError(
            truth.origins.locate(series.origins[row]),
            fmt::format("the event {} has two outcomes", quoted_key(truth.keys.event[event])),
            "Add the column that tells the two apart to --event, or keep one with --where.");
      }
      outcomes[event] = outcome;
    }
  }
  return outcomes;
}

}  // namespace

void join_truth(const Context& context, TextTable& file, OutcomeReader& reader, const Names& labels,
                const Progress& progress) {
  const Dictionary& events = context.table.keys.event;
  Table truth;
  truth.keys.event = events;  // So that an event has one code in both tables.
  Findings of_truth;
  Collector(context.options, reader, nullptr, of_truth, truth)
      .collect(file, plan_for_truth(context, Header(file.name(), file.layout().names)), "",
               progress);
  if (of_truth.filtered > 0) {
    context.findings.notes.push_back(
        fmt::format("--where removed {} of the --truth file.", count_of(of_truth.filtered, "row")));
  }
  if (const std::size_t others = truth.keys.event.size() - events.size(); others > 0) {
    context.findings.notes.push_back(fmt::format(
        "Left out {} of the --truth file that nobody forecast.", count_of(others, "event")));
  }
  keep_forecast_events(truth, events.size());
  if (truth.series.empty() || truth.series.front().size() == 0) {
    throw InputError(Location{file.name()},
                     "no row is about an event that was forecast, such as " + quoted_key(events[0]),
                     "Check --where, and that both files spell the --event columns' values alike.");
  }
  if (!context.options.category.empty()) settle_category_outcomes(truth, reader, labels);
  const std::vector<Outcome> outcomes = outcomes_by_event(truth, events.size());
  for (Series& series : context.table.series) {
    std::ranges::transform(series.keys.event, series.outcomes.begin(),
                           [&](Code event) { return outcomes[event]; });
  }
}

}  // namespace forecheck::table
