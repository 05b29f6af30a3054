#pragma once

#include <atomic>

#include "forecheck/shape/cells/collect.hpp"

// Reading forecasts of amounts.
namespace forecheck::reading {

/// Adds a formula for each forecaster.
void add_shape(const AmountColumns& shape, Recipe& recipe, const Header& header);
void add_shape(const AmountRows& shape, Recipe& recipe, const Header& header);

/// Empty unless the text is a number strictly between 0 and 1.
[[nodiscard]] std::optional<double> parse_level(std::string_view text);

/// The same, or 0 or 1, which some tables give as a forecast's least and most.
[[nodiscard]] std::optional<double> parse_level_or_extreme(std::string_view text);

/// A level that was worked out, less its rounding error.
[[nodiscard]] inline double tidy_level(double level) { return std::round(level * 1e12) / 1e12; }

/// A formula's Formula::width() numbers for each of a chunk's rows.
void read_stated(const Chunk& chunk, const std::vector<Columns>& sums, const Formula& formula,
                 std::vector<double>& out);

/// Gives each row its amount, and the class 0 if it has one.
void read_amounts(const Chunk& chunk, std::size_t column, const Amounts& rule, Rows& rows);

/// What was mended or left out. Submissions add to it side by side.
struct AmountLedger {
  std::atomic<std::uint64_t> repeats, at_odd_levels, incomplete, sorted, missing_members,
      short_ensembles, raised;
};

/// For a row a quantile or a member: makes one row of each forecast's rows. Returns its form.
[[nodiscard]] Form gather_parts(const Table& table, const Recipe& recipe, Submission& own,
                                AmountLedger& ledger);

/// Checks each forecast, sets it aside in an AmountForecasts, and leaves only its place in the row.
/// So the later stages see one number a forecast, as they do for a probability.
void store_amounts(Table& table, const Recipe& recipe);

/// For a backtest: gives each row its Origin and any naive forecast. It needs the history whole.
void measure_history(Table& table, const Recipe& recipe);

/// Gives a panel those, from its events.
void hand_over_history(const Table& table, const Recipe& recipe, const Rows& events, Panel& panel);

/// Says what the scaled scores leave out. For a comparison, chooses one, and keeps to its rows.
void settle_scales(Table& table, const Recipe& recipe);

/// Makes a group of each lead.
void split_by_lead(Table& table, const Recipe& recipe);

/// Turns ensembles and distributions into the chances of the classes that thresholds make.
void cut_into_classes(Table& table, const Recipe& recipe);

/// The levels that most of a crowd state. Throws if none states quantiles.
[[nodiscard]] Form commonest_quantiles(std::span<const Submission> group);

/// A forecaster's quantiles at the crowd's levels. Empty if it lacks one, and so has no voice.
[[nodiscard]] Column<double> at_levels(const AmountForecasts& stated, const Form& wanted);

/// Gives a panel its outcomes, and turns the one cell of each forecast into its place.
void hand_over_amounts(std::vector<double> outcomes, Panel& panel);

}  // namespace forecheck::reading
