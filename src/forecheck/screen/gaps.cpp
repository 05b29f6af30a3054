#include "forecheck/screen/traps.hpp"
#include "forecheck/shape/placement.hpp"

namespace forecheck::reading {
namespace {

constexpr double kMuchMissing = 0.1;

double share_of(std::size_t part, std::size_t whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

/// One forecaster's rows, over all groups.
struct Coverage {
  std::string name;
  std::size_t given = 0;
  std::size_t rows = 0;  ///< With those that had no outcome.
  std::size_t without_outcome = 0;
  double worst_share_missing = 0;  ///< In any one group.

  [[nodiscard]] double share_unresolved() const { return share_of(without_outcome, rows); }
};

/// How many rows come before the panel's first forecast.
std::size_t rows_before_forecasts(const Panel& panel, std::size_t width) {
  std::size_t first = panel.outcomes.size() - 1;
  for (const ForecastColumn& column : panel.forecasters) {
    if (column.forecasts.empty()) continue;
    const double* const found =
        std::ranges::find_if(column.forecasts, [](double p) { return !std::isnan(p); });
    const std::size_t entry = (found - column.forecasts.begin()) / width;
    first = std::min<std::size_t>(first, column.rows.empty() ? entry : column.rows[entry]);
  }
  return first;
}

std::vector<Coverage> coverage_of(const Dataset& dataset, bool has_history) {
  Dictionary names;
  std::vector<Coverage> all;
  for (const Panel& panel : dataset.panels) {
    const std::size_t events = panel.outcomes.size();
    // A truth file may reach back to before anyone was asked.
    const std::size_t unasked =
        has_history ? rows_before_forecasts(panel, dataset.kind.width()) : 0;
    const bool is_only_a_name = has_own_baselines(panel);
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.only_baseline && is_only_a_name) continue;
      const Code code = names.add(column.name);
      Coverage& own = code == all.size() ? all.emplace_back(Coverage{column.name}) : all[code];
      own.given += events - column.without_forecast;
      own.rows += events + column.without_outcome;
      own.without_outcome += column.without_outcome;
      own.worst_share_missing = std::max(
          own.worst_share_missing, share_of(column.without_forecast - unasked, events - unasked));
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

Diagnostics silent_models(const Table& table, const Names& models) {
  Dictionary heard = table.forecasters;
  Names silent;
  std::ranges::copy_if(models, std::back_inserter(silent), [&](const std::string& model) {
    return heard.add(model) >= table.forecasters.size();
  });
  if (silent.empty()) return {};
  return {note("hub/silent_models", {{"count", std::uint64_t{silent.size()}}, {"names", silent}})};
}

Diagnostics truth_left_out(const Shaped& shaped, const Recipe& recipe) {
  // Even a few lost outcomes can let persistence pass, in a long record.
  constexpr double kShareThatMatters = 0.01;
  const Ledger& ledger = shaped.table.ledger;
  Diagnostics found;
  if (!ledger.joined_on.empty() && recipe.options.hub.empty())
    found.push_back(note("joined_on", {{"columns", ledger.joined_on}}));
  if (ledger.truth_filtered > 0)
    found.push_back(note("filtered/truth", {{"count", ledger.truth_filtered}}));
  const double share =
      share_of(ledger.unplaced_events, ledger.unplaced_events + ledger.forecast_events);
  // One round of forecasts, beside a file of all rounds, is one step and can show nothing.
  if (share >= kShareThatMatters && (ledger.forecast_times != 1 || recipe.options.independent)) {
    found.push_back(
        warning("unplaced_events", {{"count", ledger.unplaced_events}, {"share", share}}));
  }
  return found;
}

Diagnostics no_outcomes(const Shaped& shaped, const Recipe& /*recipe*/) {
  if (shaped.unresolved.empty()) return {};
  return {warning("no_outcomes", {{"names", shaped.unresolved}})};
}

Diagnostics short_records(const Shaped& shaped, const Recipe& recipe) {
  const Table& table = shaped.table;
  Names names;
  Names groups;
  std::vector<std::uint64_t> rows;
  std::vector<std::uint64_t> expected;
  for_each_group(table.submissions, [&](std::span<const Submission> group) {
    const std::map<Code, std::size_t> up_to = events_up_to(group);
    const std::size_t most = std::ranges::max_element(group, {}, &Submission::size)->size;
    for (const Submission& own : group) {
      std::size_t events = most;
      if (const std::vector<Code>& times = own.keys[kTime]; !times.empty()) {
        const auto first = up_to.find(times.front());
        events = up_to.at(times.back()) - (first == up_to.begin() ? 0 : std::prev(first)->second);
      }
      if (own.size == 0 || share_of(events - own.size, events) < kMuchMissing) continue;
      names.emplace_back(table.forecasters[own.forecaster]);
      groups.push_back(display_name(table.groups[own.group]));
      rows.push_back(own.size);
      expected.push_back(events);
    }
  });
  if (names.empty()) return {};
  return {warning("short_records", {{"names", names},
                                    {"grouped", !recipe.by.empty()},
                                    {"groups", groups},
                                    {"rows", rows},
                                    {"events", expected}})};
}

Diagnostics missing_baseline(const Shaped& shaped, const Recipe& /*recipe*/) {
  if (shaped.without_baseline.empty()) return {};
  return {warning("missing_baseline",
                  {{"baseline", shaped.baseline}, {"groups", shaped.without_baseline}})};
}

Diagnostics gaps(const Shaped& shaped, const Recipe& recipe) {
  const std::vector<Coverage> all =
      coverage_of(shaped.dataset, shaped.table.ledger.history_events > 0);
  Diagnostics found;
  const auto warn_of_those = [&](const char* key, bool with_forecasts, const auto& share) {
    Names names;
    std::vector<double> shares;
    for (const Coverage& own : all) {
      if ((own.given + own.without_outcome > 0) != with_forecasts ||
          std::invoke(share, own) < kMuchMissing)
        continue;
      names.push_back(own.name);
      shares.push_back(std::invoke(share, own));
    }
    if (names.empty()) return;
    found.push_back(
        warning(key, {{"names", names}, {"shares", shares}, {"grouped", !recipe.by.empty()}}));
  };
  warn_of_those("no_forecasts", false, &Coverage::worst_share_missing);
  warn_of_those("missing_forecasts", true, &Coverage::worst_share_missing);
  warn_of_those("missing_outcomes", true, &Coverage::share_unresolved);
  return found;
}

}  // namespace forecheck::reading
