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

std::vector<Coverage> coverage_of(const Dataset& dataset) {
  Dictionary names;
  std::vector<Coverage> all;
  for (const Panel& panel : dataset.panels) {
    const std::size_t events = panel.outcomes.size();
    for (const ForecastColumn& column : panel.forecasters) {
      const Code code = names.add(column.name);
      if (code == all.size()) all.push_back({column.name});
      Coverage& coverage = all[code];
      coverage.given += events - column.without_forecast;
      coverage.without_forecast += column.without_forecast;
      coverage.without_outcome += column.without_outcome;
      coverage.worst_share_missing =
          std::max(coverage.worst_share_missing,
                   static_cast<double>(column.without_forecast) / static_cast<double>(events));
    }
  }
  return all;
}

/// The first few of the forecasters that miss much, with how much.
template <class Share>
std::string worst_cases(const std::vector<Coverage>& all, const Share& share_missing) {
  constexpr std::size_t kMostNamed = 5;
  Names cases;
  std::size_t more = 0;
  for (const Coverage& coverage : all) {
    const double share = share_missing(coverage);
    if (coverage.given == 0 || share < kMuchMissing) continue;
    if (cases.size() == kMostNamed) {
      ++more;
    } else {
      cases.push_back(fmt::format("{} ({:.0f}%)", in_quotes(coverage.name), 100 * share));
    }
  }
  return join(cases, ", ") + (more == 0 ? "" : " and " + with_commas(more) + " more");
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
    warnings.push_back(fmt::format(
        "Many events{} have no forecast from {}. The results are only about the events that were "
        "forecast, and leaving out hard cases or misses can make anyone look skilled.",
        grouped ? ", in at least one group," : "", abstainers));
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
  note(
      found.second_sides, "row",
      "Events are listed from both sides. Kept the side whose name sorts first, which removed {}.");
  note(found.repeats, "row",
       fmt::format("Kept the {} forecast of each event, which removed {{}}.",
                   options.keep.empty() ? "first" : options.keep));
  if (found.repeats > 0 && context.purpose == ReadFor::kVerdicts && options.lead == 1 &&
      options.keep != "last" && !options.unordered) {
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

}  // namespace

void summarise(const Context& context, Dataset& dataset) {
  const RecordOptions& options = context.options;
  const std::vector<Coverage> coverage = coverage_of(dataset);
  if (std::ranges::all_of(coverage, [](const Coverage& one) { return one.given == 0; })) {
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
  dataset.notes = context.findings.notes;
  note_counts(context, dataset.notes);
  Names& warnings = dataset.warnings = context.findings.warnings;
  warn_of_gaps(coverage, !options.by.empty(), warnings);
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
