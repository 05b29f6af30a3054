#pragma once

#include "forecheck/shape/stages/stages.hpp"

// The parts of make_panels().

namespace forecheck::reading {

/// The events that some submissions are about, in time order.
struct Alignment {
  Rows events;  ///< Without forecasts.
  /// For each submission, the event of each of its rows. Empty when that is the row's own index.
  std::vector<RowList> places;
};

/// Matches rows by their events or else by time. Empty if nothing tells which rows are one event.
[[nodiscard]] std::optional<Alignment> align(Table& table, const Recipe& recipe,
                                             std::span<const Submission> group,
                                             Renumbering& scratch);

/// For each row, as in ForecastColumn::issued.
[[nodiscard]] RowList issue_ranks(const Table& table, const Submission& own, std::size_t formula);

/// A panel's steps.
struct Steps {
  RowList ends;             ///< As in Frame.
  std::vector<Code> times;  ///< Empty without a time.
};

/// For each row, how many steps had resolved when it was forecast. `places` is as in Alignment.
/// Empty if every forecast knew all that the options' lead allows.
[[nodiscard]] RowList known_steps(const Table& table, const Recipe& recipe, const Submission& own,
                                  std::size_t formula, const RowList& places, const Steps& steps);

/// A group's or forecaster's name, which the file may have left empty.
[[nodiscard]] std::string display_name(std::string_view cells);

/// The name of one formula of a submission. `is_apart` if it is one of a group's several panels.
[[nodiscard]] std::string column_name(const Table& table, const Recipe& recipe,
                                      const Submission& own, const Formula& formula, bool is_apart);

/// A panel of the forecasters alone, and any baseline that is a formula. Uses their forecasts up.
[[nodiscard]] Panel place_forecasts(const Table& table, const Recipe& recipe,
                                    std::span<Submission> group, const std::vector<RowList>& places,
                                    std::size_t events, const Steps& steps, bool is_apart);

/// Replaces each row of a panel by one for each of its trials, in the same step and segment; or,
/// `as_weights`, by one for its successes and one for its failures.
[[nodiscard]] Panel expand_trials(Panel panel, const Rows& counts, bool as_weights);

}  // namespace forecheck::reading
