#pragma once

#include "forecheck/shape/cells/collect.hpp"

// The stages from collected rows to panels. read_dataset() lists those that a recipe calls for.

namespace forecheck::reading {

/// Throws if a row leaves empty the cells that name its event, its segment or its series.
void require_keys(const Table& table, const Recipe& recipe);

/// If the sides of the events turn out to be the runners of contests, makes them the categories.
void take_sides_as_runners(Table& table, Recipe& recipe);

/// For a row a category: finds the labels, sorted so that the order of rows cannot matter, or else
/// each event's own runners.
void label_categories(Table& table, const Recipe& recipe);

/// For a row a category: gives each row the class of its event, whether the outcomes named it or
/// marked its row. `table` has the outcomes, and may be `forecasts` itself.
void settle_category_outcomes(Table& table, const Table& forecasts, const Recipe& recipe);

/// Gives each row the outcome that the truth file has for its event. Events that nobody forecast
/// become a submission of history in their group, where the file can place them.
void join_truth(Table& table, const Recipe& recipe, Input input);

/// Replaces the codes of times, and of leads, by their ranks. Throws if the order is in doubt.
void rank_times(Table& table, const Recipe& recipe);
void rank_leads(Table& table, const Recipe& recipe);

/// For a row a category: makes one row of an event's rows, for each time that it was forecast.
void gather_categories(Table& table, const Recipe& recipe);

/// Sorts the submissions by group and then by forecaster, with any history last, and the rows of
/// each by event and then by issue, if they have events.
void sort_by_event(Table& table, const Recipe& recipe);

/// For a row for each side of a contest, where both have one key and another column names them.
/// Keeps the side that is first by name: a file's own order may put the winner first.
void merge_named_sides(Table& table, const Recipe& recipe);

/// Makes a gap of each forecast that came after its outcome.
void drop_late_forecasts(Table& table, const Recipe& recipe);

/// Gives each forecast the median that the others had reached by then.
void add_crowd_baseline(Table& table, const Recipe& recipe);

/// Lists how long each forecast stood, and gives all of an event's their mean.
void average_updates(Table& table, const Recipe& recipe);

/// Leaves each submission with one row an event, each with its outcome.
void merge_updates(Table& table, const Recipe& recipe);

/// For a row for each side, where the key holds both names, as (A, B) and as (B, A).
void merge_mirrored_sides(Table& table, const Recipe& recipe);

/// Warns of forecasts that came after their outcome. Throws if one has no time of issue.
void report_late_forecasts(Table& table, const Recipe& recipe);

/// Numbers the series by name.
void number_series(Table& table, const Recipe& recipe);

/// Puts each submission's rows in time order.
void sort_by_time(Table& table, const Recipe& recipe);

/// Where one category always happened: deals each event's categories out to places by a coin, so
/// that their order tells nothing.
void hide_winners(Table& table, const Recipe& recipe);

/// Drops the history that comes after all of its group's events.
void trim_history(Table& table, const Recipe& recipe);

/// Throws if expanding the counts would pass the limit.
void check_trial_total(Table& table, const Recipe& recipe);

/// Uses the submissions up, and fills in the dataset.
void make_panels(Table& table, const Recipe& recipe);

/// Leaves out those with fewer forecasts than the options ask for. Their events stay as history.
void drop_occasional_entrants(Table& table, const Recipe& recipe);

/// Makes each forecaster a binary panel: its confidence in its likeliest class, and whether that
/// came true.
void take_top_labels(Table& table, const Recipe& recipe);

/// For a comparison: makes two contests of each panel, one on accuracy and one on confidence.
void pair_top_labels(Table& table, const Recipe& recipe);

// What several stages share.

/// Fills a gap in an attribute or an outcome, and says whether the two then agree.
bool fill_gap(double& held, double value);

/// Fills the gaps in one row's attributes from another of the same event. Throws if they disagree.
void merge_attributes(const Table& table, const Recipe& recipe, Rows& rows, std::size_t row,
                      const Rows& from, std::size_t from_row);

/// Makes each column all numbers or all labels, as a Panel has them. Returns the names and labels.
[[nodiscard]] std::vector<Attribute> settle_attributes(const Table& table,
                                                       std::span<Submission> submissions,
                                                       const Recipe& recipe);

/// Gives `part` the events in some rows of a panel, less their classes. `known_steps` is as in
/// keep_rows(). Returns the panel's steps that keep a row.
RowList copy_events(const Panel& whole, Kind kind, const RowList& rows, const RowList& known_steps,
                    Panel& part);

/// Whether the forecasters have baselines of their own, so that the panel's is only a name.
[[nodiscard]] inline bool has_own_baselines(const Panel& panel) {
  return std::ranges::any_of(panel.forecasters, &ForecastColumn::has_baseline);
}

/// Calls visit() with the submissions of each group, once they are sorted so.
template <class Submissions, class Visit>
void for_each_group(Submissions& submissions, const Visit& visit) {
  for_each_run(mapped(submissions, &Submission::group), [&](RowIndex begin, RowIndex end) {
    visit(std::span(submissions).subspan(begin, end - begin));
  });
}

/// A group's submissions, less any history, which is the last.
[[nodiscard]] inline std::span<Submission> without_history(std::span<Submission> group) {
  return group.first(group.size() - (group.back().is_history ? 1 : 0));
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
