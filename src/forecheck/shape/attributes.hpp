#pragma once

#include "forecheck/shape/table.hpp"

// Columns that are kept beside each event.

namespace forecheck::reading {

/// Gives the words among a chunk's values their codes in the whole table.
void recode_words(const Dictionary& of_chunk, Dictionary& of_table, std::span<double> values);

/// Fills the gaps of one row from another of the same event. Throws if they disagree.
void merge_attributes(const Table& table, const Recipe& recipe, Rows& rows, std::size_t row,
                      const Rows& from, std::size_t from_row);

/// Gives the forecasts those that the truth has, and the truth gaps for the others.
void join_attributes(Table& table, Table& truth, const Recipe& recipe);

/// Makes each column all numbers or all labels, as a Panel has them. Returns the names and labels.
[[nodiscard]] std::vector<Attribute> settle_attributes(const Table& table,
                                                       std::span<Submission> submissions,
                                                       const Recipe& recipe);

}  // namespace forecheck::reading
