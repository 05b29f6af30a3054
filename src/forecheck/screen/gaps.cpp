#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/panels/placement.hpp"

namespace forecheck::reading {
namespace {

constexpr double kMuchMissing = 0.1;

/// One forecaster's rows, over all groups.
struct Coverage {
  std::string name;
  std::size_t given = 0;
  std::size_t rows = 0;  ///< With those that had no outcome.
  std::size_t without_outcome = 0;
  double worst_share_missing = 0;  ///< In any one group.

  [[nodiscard]] double share_unresolved() const { return ratio(without_outcome, rows); }
};

/// How many rows come before the panel's first forecast.
std::size_t rows_before_forecasts(const Panel& panel, Kind kind) {
  std::size_t first = panel.size() - 1;
  for (const ForecastColumn& column : panel.forecasters) {
    std::size_t entry = 0;
    while (entry < column.entries(kind) && !column.has_entry(entry, kind)) ++entry;
    if (entry < column.entries(kind)) first = std::min<std::size_t>(first, column.row_of(entry));
  }
  return first;
}

std::vector<Coverage> coverage_of(const Dataset& dataset, bool has_history) {
  Dictionary names;
  std::vector<Coverage> all;
  for (const Panel& panel : dataset.panels) {
    const std::size_t events = panel.size();
    // A truth file may reach back to before anyone was asked.
    const std::size_t unasked = has_history ? rows_before_forecasts(panel, dataset.kind) : 0;
    const bool is_only_a_name = has_own_baselines(panel);
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.only_baseline && is_only_a_name) continue;
      const Code code = names.add(column.name);
      Coverage& own = code == all.size() ? all.emplace_back(Coverage{column.name}) : all[code];
      own.given += events - column.without_forecast;
      own.rows += events + column.without_outcome;
      own.without_outcome += column.without_outcome;
      own.worst_share_missing = std::max(
          own.worst_share_missing, ratio(column.without_forecast - unasked, events - unasked));
    }
  }
  return all;
}

/// For each time in a group, how many events there were up to it. There were at least as many at a
/// time as anyone has rows there.
std::map<Code, std::size_t> events_up_to(std::span<const Submission> group) {
  std::map<Code, std::size_t> events;
  for (const Submission& own : group) {
    for_each_run(own.keys[kTime], [&](RowIndex begin, RowIndex end) {
      std::size_t& most = events[own.keys[kTime][begin]];
      most = std::max<std::size_t>(most, end - begin);
    });
  }
  for (std::size_t sum = 0; auto& [time, count] : events) count = sum += count;
  return events;
}

}  // namespace

void short_records(Table& table, const Recipe& recipe) {
  if (table.submissions.empty()) return;
  if (recipe.for_verdicts() && !recipe.has_outcomes_apart())
    table.ledger.note("kept_apart",
                      "Each forecaster is taken on its own rows, as nothing tells which rows are "
                      "the same event. To match them, pass ⟦--event⟧.");
  Names names;
  for_each_group(table.submissions, [&](std::span<const Submission> group) {
    const std::map<Code, std::size_t> up_to = events_up_to(group);
    const std::size_t most = std::ranges::max_element(group, {}, &Submission::size)->size;
    for (const Submission& own : group) {
      std::size_t events = most;
      if (const std::vector<Code>& times = own.keys[kTime]; !times.empty()) {
        const auto first = up_to.find(times.front());
        events = up_to.at(times.back()) - (first == up_to.begin() ? 0 : std::prev(first)->second);
      }
      if (own.size == 0 || ratio(events - own.size, events) < kMuchMissing) continue;
      names.push_back(fmt::format(
          "{}{} ({} against {})", name_in_quotes(table.forecasters[own.forecaster]),
          recipe.by.empty() ? "" : " in " + name_in_quotes(display_name(table.groups[own.group])),
          count_of(own.size, "row"), with_commas(events)));
    }
  });
  if (names.empty()) return;
  table.ledger.warn(
      "short_records",
      "Going by the other forecasters' rows, many events have no forecast from {}. {}",
      first_few(names), kWhyGapsMatter);
}

void gaps(Table& table, const Recipe& recipe) {
  const std::vector<Coverage> all =
      coverage_of(table.dataset, table.ledger.has("unforecast_events/history"));
  Names silent;
  Names unforecast;
  Names unresolved;
  for (const Coverage& own : all) {
    const auto add_to = [&](Names& names, double share) {
      if (share >= kMuchMissing)
        names.push_back(name_in_quotes(own.name) + " (" + share_in_words(share) + ")");
    };
    if (own.given + own.without_outcome > 0) {
      add_to(unforecast, own.worst_share_missing);
      add_to(unresolved, own.share_unresolved());
    } else if (own.worst_share_missing >= kMuchMissing) {
      silent.push_back(own.name);
    }
  }
  Ledger& ledger = table.ledger;
  if (!silent.empty())
    ledger.warn("no_forecasts", "There are no forecasts at all for {}.",
                names_in_quotes(silent, 8));
  if (!unforecast.empty())
    ledger.warn("missing_forecasts", "Many events{} have no forecast from {}. {}",
                recipe.by.empty() ? "" : ", in at least one group,", first_few(unforecast),
                kWhyGapsMatter);
  if (!unresolved.empty())
    ledger.warn("missing_outcomes",
                "Many rows of {} have no outcome. If that depends on what happened, the results "
                "are biased.",
                first_few(unresolved));
}

}  // namespace forecheck::reading
