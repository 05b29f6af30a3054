#include "forecheck/table/panels/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"

namespace forecheck::table {
namespace {

constexpr double kMuchMissing = 0.1;

/// One forecaster's rows, over all groups.
struct Coverage {
  std::string name;
  std::size_t given = 0;
  std::size_t without_forecast = 0;
  std::size_t without_outcome = 0;
  double worst_share_missing = 0;  ///< In any one group.
};

/// How many rows come before the panel's first forecast.
std::size_t rows_before_forecasts(const Panel& panel) {
  std::size_t first = panel.outcomes.size() - 1;
  for (const ForecastColumn& column : panel.forecasters) {
    const std::vector<double>& numbers = column.forecasts;
    const auto found = std::ranges::find_if(numbers, [](double p) { return !std::isnan(p); });
    if (found == numbers.end()) continue;
    const std::size_t entries = column.rows.empty() ? panel.outcomes.size() : column.rows.size();
    const std::size_t entry = (found - numbers.begin()) / (numbers.size() / entries);
    first = std::min<std::size_t>(first, column.rows.empty() ? entry : column.rows[entry]);
  }
  return first;
}

std::vector<Coverage> coverage_of(const Dataset& dataset, bool has_history) {
  Dictionary names;
  std::vector<Coverage> all;
  for (const Panel& panel : dataset.panels) {
    const std::size_t events = panel.outcomes.size();
    // A --truth file may reach back to before anyone was asked.
    const std::size_t unasked = has_history ? rows_before_forecasts(panel) : 0;
    for (const ForecastColumn& column : panel.forecasters) {
      const Code code = names.add(column.name);
      if (code == all.size()) all.push_back({column.name});
      Coverage& coverage = all[code];
      coverage.given += events - column.without_forecast;
      coverage.without_forecast += column.without_forecast;
      coverage.without_outcome += column.without_outcome;
      coverage.worst_share_missing = std::max(
          coverage.worst_share_missing, static_cast<double>(column.without_forecast - unasked) /
                                            static_cast<double>(events - unasked));
    }
  }
  return all;
}

/// The first few of the forecasters that miss much, with how much.
template <class Share>
std::string worst_cases(const std::vector<Coverage>& all, const Share& share_missing) {
  Names cases;
  for (const Coverage& coverage : all) {
    const double share = share_missing(coverage);
    if (coverage.given == 0 || share < kMuchMissing) continue;
    cases.push_back(fmt::format("{} ({})", in_quotes(coverage.name), as_percent(share)));
  }
  return first_few(std::move(cases));
}

void warn_of_gaps(const std::vector<Coverage>& all, bool grouped, Names& warnings) {
  Names empty;
  for (const Coverage& coverage : all) {
    if (coverage.given == 0) empty.push_back(coverage.name);
  }
  if (!empty.empty())
    warnings.push_back("There are no forecasts at all for " + quoted_list(empty) + ".");
  const std::string abstainers =
      worst_cases(all, [](const Coverage& one) { return one.worst_share_missing; });
  if (!abstainers.empty()) {
    warnings.push_back(fmt::format("Many events{} have no forecast from {}. {}",
                                   grouped ? ", in at least one group," : "", abstainers,
                                   kWhyGapsMatter));
  }
  const std::string unresolved = worst_cases(all, [](const Coverage& one) {
    const std::size_t rows = one.given + one.without_forecast + one.without_outcome;
    return static_cast<double>(one.without_outcome) / static_cast<double>(rows);
  });
  if (!unresolved.empty()) {
    warnings.push_back(
        fmt::format("Many rows of {} have no outcome. If that depends on what happened, the "
                    "results are biased.",
                    unresolved));
  }
}

void warn_of_twins(const Dictionary& names, const char* what, Names& warnings) {
  Dictionary plain;
  std::vector<Code> first_with;
  for (Code code = 0; code < names.size(); ++code) {
    const Code twin = plain.add(folded(names[code]));
    if (twin < first_with.size()) {
      warnings.push_back(
          fmt::format("{} and {} differ only in case or spaces, but count as two {}.",
                      in_quotes(names[first_with[twin]]), in_quotes(names[code]), what));
      return;
    }
    first_with.push_back(code);
  }
}

bool all_at_most_one_percent(const Dataset& dataset) {
  return std::ranges::all_of(dataset.panels, [](const Panel& panel) {
    return std::ranges::all_of(panel.forecasters, [](const ForecastColumn& column) {
      return std::ranges::none_of(column.forecasts, [](double p) { return p > 0.01; });
    });
  });
}

void note_counts(const Context& context, Names& notes) {
  const Findings& found = context.findings;
  const auto note = [&](std::size_t count, const char* noun, const std::string& sentence) {
    if (count > 0) notes.push_back(fmt::format(fmt::runtime(sentence), count_of(count, noun)));
  };
  const RecordOptions& options = context.options;
  note(found.titles, "row", "Skipped {} above the header.");
  note(found.comments, "comment", "Skipped {} among the rows.");
  note(found.filtered, "row", "--where removed {}.");
  note(found.history_events, "event",
       "Kept as history {} of the --truth file that nobody forecast.");
  note(found.left_out_events, "event", "Left out {} of the --truth file that nobody forecast.");
  note(
      found.second_sides, "row",
      "Events are listed from both sides. Kept the side whose name sorts first, which removed {}.");
  note(found.repeats, "row",
       fmt::format("Kept the {} forecast of each event, which removed {{}}.",
                   options.keep.empty() ? "first" : options.keep));
  if (found.repeats > 0 && context.purpose != ReadFor::kScores && options.lead == 1 &&
      options.keep != "last" && !options.unordered && !found.lead_was_checked) {
    notes.emplace_back(
        "The verdicts assume that each forecast was made after the outcomes of all earlier times "
        "were known. If the first forecasts were made further ahead, pass --lead.");
  }
  note(found.without_outcome, options.category.empty() ? "row" : "forecast",
       "Dropped {} with no outcome.");
  note(found.renormalised, "forecast",
       options.odds ? "Turned {} from odds into probabilities that sum to 1."
                    : "Rescaled {} whose categories did not sum to exactly 1.");
  if (found.retimed > 0) {
    notes.emplace_back(
        "Where forecasters give one event different times, it is placed at the latest.");
  }
}

void state_assumptions(const Context& context, Dataset& dataset) {
  const RecordOptions& options = context.options;
  if (context.purpose == ReadFor::kScores) return;
  const bool ordered =
      std::ranges::any_of(dataset.panels, [](const Panel& panel) { return panel.timing.ordered; });
  const bool grouped = context.table.groups.size() > 1 || options.one_of_groups;
  if (context.purpose == ReadFor::kVerdicts && ordered &&
      (grouped || context.findings.filtered > 0)) {
    dataset.notes.push_back(fmt::format(
        "Trend and persistence see only the outcomes {}, so remembering the others counts as "
        "knowledge.",
        grouped ? "in each group" : "that --where kept"));
  }
  if (options.lead > 1 && options.independent) {
    dataset.warnings.emplace_back(
        "With a --lead above 1 the rows are always weighted cautiously, so --independent adds no "
        "evidence.");
  }
}

}  // namespace

void find_short_records(const Context& context, std::span<const Series> group, Names& found) {
  // There were at least as many events at a time as anyone has rows there. No time is one time.
  std::vector<std::pair<Code, std::size_t>> counts;
  for (const Series& series : group) {
    const std::vector<Code>& times = series.keys.time;
    if (context.plan.keys.time.empty()) counts.emplace_back(0, series.size());
    for_each_run(times, 0, times.size(), [&](std::size_t begin, std::size_t end) {
      counts.emplace_back(times[begin], end - begin);
    });
  }
  std::ranges::sort(counts);
  std::vector<Code> times;
  std::vector<std::size_t> events_before = {0};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (i + 1 < counts.size() && counts[i + 1].first == counts[i].first) continue;
    times.push_back(counts[i].first);
    events_before.push_back(events_before.back() + counts[i].second);
  }
  for (const Series& series : group) {
    if (series.size() == 0) continue;
    const std::vector<Code>& own = series.keys.time;
    const std::size_t events =
        own.empty()
            ? events_before.back()
            : events_before[std::ranges::upper_bound(times, own.back()) - times.begin()] -
                  events_before[std::ranges::lower_bound(times, own.front()) - times.begin()];
    if (static_cast<double>(events - series.size()) < kMuchMissing * static_cast<double>(events))
      continue;
    const std::string_view group_name = context.table.groups[series.group];
    found.push_back(fmt::format("{}{} ({} against {})",
                                in_quotes(context.table.forecasters[series.forecaster]),
                                context.plan.by.empty() ? "" : " in " + in_quotes(group_name),
                                count_of(series.size(), "row"), with_commas(events)));
  }
}

void warn_of_short_records(const Names& found, Findings& findings) {
  if (found.empty()) return;
  findings.warnings.push_back(
      fmt::format("Going by the other forecasters' rows, many events have no forecast from {}. {}",
                  first_few(found), kWhyGapsMatter));
}

void summarise(const Context& context, Dataset& dataset) {
  const RecordOptions& options = context.options;
  const std::vector<Coverage> coverage = coverage_of(dataset, context.findings.history_events > 0);
  if (!options.one_of_groups &&
      std::ranges::all_of(coverage, [](const Coverage& one) { return one.given == 0; })) {
    throw InputError(dataset.panels.empty() ? "no row has an outcome"
                                            : "no row has both a forecast and an outcome",
                     "Check that the right columns were named, that none is empty, and any --na.");
  }
  for (const Panel& panel : dataset.panels) {
    if (!panel.weights.empty() && std::ranges::max(panel.weights) == 0) {
      throw InputError(
          "every weight is 0" + (panel.group ? " in the group " + in_quotes(*panel.group) : ""),
          "Check the column that --weight names.");
    }
  }
  dataset.verdicts_withheld = context.findings.withheld;
  dataset.notes = context.findings.notes;
  note_counts(context, dataset.notes);
  Names& warnings = dataset.warnings = context.findings.warnings;
  warn_of_gaps(coverage, !options.by.empty(), warnings);
  state_assumptions(context, dataset);
  warn_of_twins(context.table.forecasters, "forecasters", warnings);
  warn_of_twins(context.table.groups, "groups", warnings);
  if (options.percent && all_at_most_one_percent(dataset)) {
    warnings.emplace_back(
        "No forecast is above 1%. If the file holds probabilities from 0 to 1, leave out "
        "--percent.");
  }
  if (options.odds && !dataset.categorical) {
    warnings.emplace_back(
        "Odds on one side alone still hold the bookmaker's margin, so the probabilities are too "
        "high. To remove it, give every side's odds with --categories.");
  }
}

}  // namespace forecheck::table
