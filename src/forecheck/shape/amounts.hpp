#pragma once

#include <span>
#include <string>
#include <vector>

#include "forecheck/shape/collect.hpp"

// Reading forecasts of amounts.
namespace forecheck::reading {

/// Whether the options ask for them.
[[nodiscard]] bool names_amounts(const RecordOptions& options);

/// What may be columns in the options for amounts, with commas between.
[[nodiscard]] std::string amount_columns(const RecordOptions& options);

/// Throws InputError if the options for amounts contradict each other, or the rest.
void check_amount_options(const RecordOptions& options);

/// With a formula for each forecaster that the options give.
[[nodiscard]] Recipe with_amount_formulas(Recipe recipe, const Header& header);

/// Empty unless the text is a number strictly between 0 and 1.
[[nodiscard]] std::optional<double> parse_level(std::string_view text);

/// A formula's Formula::cells() numbers for each of a chunk's rows.
void read_stated(const Chunk& chunk, const std::vector<Columns>& sums, const Formula& formula,
                 std::vector<double>& out);

/// Gives each row its amount, and the class 0 if it has one.
void read_amounts(const Chunk& chunk, std::size_t column, const Recipe& recipe, Rows& rows);

/// For a row a quantile or a member: makes one row of each forecast's rows. Returns its form.
[[nodiscard]] Form gather_parts(const Table& table, const Recipe& recipe, Submission& own,
                                AmountLedger& ledger);

/// Checks each forecast, sets it aside in a Stated, and leaves only its place in the row. So the
/// later stages see one number a forecast, as they do for a probability.
[[nodiscard]] Table stow_amounts(Table table, const Recipe& recipe);

}  // namespace forecheck::reading
