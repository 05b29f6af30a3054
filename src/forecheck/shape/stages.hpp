#pragma once

#include "forecheck/shape/collect.hpp"

// The stages from inputs to panels, in their order. Each takes a table and returns the next. One
// that is for a shape of table which the recipe does not have returns what it was given.

namespace forecheck::reading {

/// The rows of every file of forecasts. `truth` is the header of the file of outcomes, or null.
[[nodiscard]] Table collect_forecasts(const Recipe& recipe, Input first, const Header* truth,
                                      std::span<Lookout* const> lookouts, const Progress& progress);

/// Throws: the row has no `what` in these columns.
[[noreturn]] void refuse_missing(const Table& table, const Names& columns, RowIndex origin,
                                 const char* what);

/// Throws if a row leaves empty the cells that name its event, its segment or its series.
void require_keys(const Table& table, const Recipe& recipe);

/// If the sides of the events turn out to be the runners of contests, makes them the categories.
void take_sides_as_runners(Table& table, Recipe& recipe);

/// For a row a category: finds the labels, sorted so that the order of rows cannot matter, or else
/// each event's own runners.
[[nodiscard]] Table label_categories(Table table, const Recipe& recipe);

/// For a row a category: gives each row the class of its event, whether the outcomes named it or
/// marked its row. `table` has the outcomes, and may be `forecasts` itself.
void settle_category_outcomes(Table& table, const Table& forecasts, const Recipe& recipe);

/// Opens the file of outcomes, with its columns renamed as the forecasts have them.
[[nodiscard]] Input open_truth(const RecordOptions& options, const Progress& progress);

/// Gives each row the outcome that the truth file has for its event. Events that nobody forecast
/// become a submission of history in their group, where the file can place them.
[[nodiscard]] Table join_truth(Table table, const Recipe& recipe, Input input,
                               const Progress& progress);

/// A part of join_truth(): splits the submissions by the group that the truth gives each event.
void group_by_truth(Table& table, Table& truth, const Recipe& recipe);

/// Replaces the codes of times by their ranks. Throws if the order is in doubt.
[[nodiscard]] Table rank_times(Table table, const Recipe& recipe);

/// For a row a category: makes one row of an event's rows, for each time that it was forecast.
[[nodiscard]] Table gather_categories(Table table, const Recipe& recipe);

/// Sorts the submissions by group and then by forecaster, with any history last, and the rows of
/// each by event and then by issue, if they have events.
[[nodiscard]] Table sort_by_event(Table table, const Recipe& recipe);

/// For a row for each side of a contest, where both have one key and another column names them.
/// Keeps the side that is first by name: a file's own order may put the winner first.
[[nodiscard]] Table merge_named_sides(Table table, const Recipe& recipe);

/// If that is asked for, makes a gap of each forecast that came after its outcome.
[[nodiscard]] Table drop_late_forecasts(Table table, const Recipe& recipe);

/// If that is asked for, gives each forecast the median that the others had reached by then.
[[nodiscard]] Table hear_crowd(Table table, const Recipe& recipe);

/// If that is asked for, lists how long each forecast stood, and gives all of an event's their
/// mean.
[[nodiscard]] Table average_updates(Table table, const Recipe& recipe);

/// Leaves each submission with one row an event, each with its outcome.
[[nodiscard]] Table merge_updates(Table table, const Recipe& recipe);

/// For a row for each side, where the key holds both names, as (A, B) and as (B, A).
[[nodiscard]] Table merge_mirrored_sides(Table table, const Recipe& recipe);

/// Counts the forecasts that came after their outcome. Throws if one has no time of issue.
[[nodiscard]] Table count_late_forecasts(Table table, const Recipe& recipe);

/// Numbers the series by name.
[[nodiscard]] Table number_series(Table table, const Recipe& recipe);

/// Puts each submission's rows in time order.
[[nodiscard]] Table sort_by_time(Table table, const Recipe& recipe);

/// Where one category always happened: deals each event's categories out to places by a coin, so
/// that their order tells nothing.
[[nodiscard]] Table hide_winners(Table table, const Recipe& recipe);

/// Drops the history that comes after all of its group's events.
[[nodiscard]] Table trim_history(Table table, const Recipe& recipe);

/// A table's panels, and what making them showed.
struct Shaped {
  Dataset dataset;
  /// Of the submissions, it keeps only those whose rows could not be matched with their group's,
  /// and of these only the sizes and the times.
  Table table;
  Names unresolved = {};  ///< Forecasters with no outcome at all, each with its group.
  std::string baseline = {};
  Names without_baseline = {};  ///< Groups, or else forecasters.
  Names too_few_rows = {};      ///< Forecasters who were left out for that, each with its group.
};
[[nodiscard]] Shaped make_panels(Table table, const Recipe& recipe, const Progress& progress);

/// Leaves out those with fewer forecasts than the options ask for. Their events stay as history.
[[nodiscard]] Shaped drop_occasional_entrants(Shaped shaped, const Recipe& recipe);

/// Makes each forecaster a binary panel: its confidence in its likeliest class, and whether that
/// came true. `by_class` makes that class the series.
[[nodiscard]] Dataset as_top_labels(const Dataset& dataset, bool by_class);

/// Whether the forecasters have baselines of their own, so that the panel's is only a name.
[[nodiscard]] inline bool has_own_baselines(const Panel& panel) {
  return !std::ranges::all_of(panel.forecasters, &Column<double>::empty, &ForecastColumn::baseline);
}

/// Calls visit() with the submissions of each group, once they are sorted so.
template <class Submissions, class Visit>
void for_each_group(Submissions& submissions, const Visit& visit) {
  std::vector<Code> groups(submissions.size());
  std::ranges::transform(submissions, groups.begin(), &Submission::group);
  for_each_run(groups, [&](RowIndex begin, RowIndex end) {
    visit(std::span(submissions).subspan(begin, end - begin));
  });
}

/// Whether so few rows lack their other side that the rest may each have it.
[[nodiscard]] inline bool are_few_orphans(double orphans, double rows) {
  return orphans <= 0.1 * rows;
}

/// How many more rows have one outcome than have the other.
[[nodiscard]] inline double imbalance(const Rows& rows) {
  return static_cast<double>(
      std::abs(2 * std::ranges::count(rows.outcomes, 1) - std::ssize(rows.outcomes)));
}

}  // namespace forecheck::reading
