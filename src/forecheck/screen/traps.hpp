#pragma once

#include "forecheck/shape/stages/stages.hpp"

// What a record is screened for. Each trap adds to the table's ledger.
// docs/traps.md lists the codes.

namespace forecheck::reading {

// account.cpp: what was chosen, merged and left out, and options that look mistaken.
void note_choices(Table& table, const Recipe& recipe);
void row_counts(Table& table, const Recipe& recipe);
/// Throws if the label that is said to be the event looks misspelt.
void other_outcomes(Table& table, const Recipe& recipe);
/// Throws if the predicted class never comes true.
void require_some_hits(Table& table, const Recipe& recipe);
/// Withholds verdicts where --where or --by chose rows by what happened.
void selected_outcomes(Table& table, const Recipe& recipe);
void twin_names(Table& table, const Recipe& recipe);
void stray_words(Table& table, const Recipe& recipe);

// scales.cpp: forecasts that are hard to believe, or to compare, as they were read.
void wrong_scale(Table& table, const Recipe& recipe);
void too_good(Table& table, const Recipe& recipe);
/// Refuses a value at risk that seems to be of the wrong tail.
void tail_at_risk(Table& table, const Recipe& recipe);
void unlike_levels(Table& table, const Recipe& recipe);

// gaps.cpp: what is missing, since leaving out misses can make anyone look skilled.
void short_records(Table& table, const Recipe& recipe);
void gaps(Table& table, const Recipe& recipe);

// order.cpp: whether the rows are in the order in which their outcomes became known.
/// Where nothing gives the order, rows that are sorted by outcome or by forecast have none.
void unorder_sorted_rows(Table& table, const Recipe& recipe);
/// Before the rows become panels, which keep only whether each prediction was right.
void note_sorted_labels(Table& table, const Recipe& recipe);
void row_order(Table& table, const Recipe& recipe);
void doubtful_timing(Table& table, const Recipe& recipe);
[[nodiscard]] std::size_t count_ordered(const Dataset& dataset);

/// For rows in time order. Unless it is allowed, throws if each row still has its complement beside
/// it, or if nearly all do and they are not declared independent.
void both_sides(Table& table, const Recipe& recipe);

/// Throws if two columns could be the series. Rows that list both sides explain that better.
void refuse_doubtful_series(Table& table, const Recipe& recipe);

// Traps that lie in columns which no option names, and so have to be looked for while reading.

/// Events that fill many rows, though no column is said to name them.
[[nodiscard]] std::unique_ptr<Lookout> look_for_repeats(const Recipe& recipe);
/// A column of dates that may be the true time, when no option says what orders the rows.
[[nodiscard]] std::unique_ptr<Lookout> look_for_dates(const Recipe& recipe);
/// The time of issue and the series. It makes keys of them, as the options would have.
[[nodiscard]] std::unique_ptr<Lookout> look_for_keys(const Recipe& recipe, const Header* truth);
/// The probabilities, in case the column that was chosen by its name holds only 0 and 1.
[[nodiscard]] std::unique_ptr<Lookout> look_for_probabilities(const Recipe& recipe);
/// Signs that files which are each taken as a forecaster are parts of one record.
[[nodiscard]] std::unique_ptr<Lookout> look_for_file_parts(const Recipe& recipe);
/// A total under the table, and a last line that was cut short.
[[nodiscard]] std::unique_ptr<Lookout> look_for_stray_rows(const Recipe& recipe);
/// Outcomes that --by or --where hides from the copy, though they tell of those that are kept.
[[nodiscard]] std::unique_ptr<Lookout> look_for_hidden_history(const Recipe& recipe);

/// Of each kind of lookout.
inline constexpr std::size_t kMostWatches = 200;

}  // namespace forecheck::reading
