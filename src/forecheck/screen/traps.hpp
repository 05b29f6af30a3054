#pragma once

#include "forecheck/shape/stages.hpp"

// What a record is screened for. report/diagnostics_reading.cpp words each key, and docs/traps.md
// lists the codes.

namespace forecheck::reading {

using Trap = Diagnostics (*)(const Shaped& shaped, const Recipe& recipe);

[[nodiscard]] inline Diagnostic note(std::string key,
                                     std::map<std::string, Argument> arguments = {}) {
  return {Severity::kNote, std::move(key), std::move(arguments)};
}
[[nodiscard]] inline Diagnostic warning(std::string key,
                                        std::map<std::string, Argument> arguments = {}) {
  return {Severity::kWarning, std::move(key), std::move(arguments)};
}
[[nodiscard]] inline bool allows(const Recipe& recipe, std::string_view code) {
  return std::ranges::count(recipe.options.allow, code) > 0;
}

// account.cpp: what was chosen, merged and left out, and options that look mistaken.
[[nodiscard]] Diagnostics chosen_columns(const Recipe& recipe);
/// Throws if the label that is said to be the event looks misspelt.
void require_the_event(const Table& table, const Recipe& recipe);
Diagnostics other_outcomes(const Shaped& shaped, const Recipe& recipe);
Diagnostics kept_apart(const Shaped& shaped, const Recipe& recipe);
Diagnostics inferred_structure(const Shaped& shaped, const Recipe& recipe);
Diagnostics row_counts(const Shaped& shaped, const Recipe& recipe);
Diagnostics twin_names(const Shaped& shaped, const Recipe& recipe);

// rules.cpp: what the options of tournaments and classifiers were taken to mean.
Diagnostics baseline_rule(const Shaped& shaped, const Recipe& recipe);
Diagnostics averaged_scores(const Shaped& shaped, const Recipe& recipe);
Diagnostics occasional_entrants(const Shaped& shaped, const Recipe& recipe);
Diagnostics top_label(const Shaped& shaped, const Recipe& recipe);
Diagnostics stray_words(const Shaped& shaped, const Recipe& recipe);

// scales.cpp: forecasts that are hard to believe as they were read.
Diagnostics wrong_scale(const Shaped& shaped, const Recipe& recipe);
Diagnostics too_good(const Shaped& shaped, const Recipe& recipe);

// amounts.cpp: what was mended or left out of forecasts of amounts.
Diagnostics amount_counts(const Shaped& shaped, const Recipe& recipe);
Diagnostics unlike_levels(const Shaped& shaped, const Recipe& recipe);

// gaps.cpp: what is missing, since leaving out misses can make anyone look skilled.
/// Those of a hub's models that have no row in the table.
[[nodiscard]] Diagnostics silent_models(const Table& table, const Names& models);
Diagnostics truth_left_out(const Shaped& shaped, const Recipe& recipe);
Diagnostics no_outcomes(const Shaped& shaped, const Recipe& recipe);
Diagnostics short_records(const Shaped& shaped, const Recipe& recipe);
Diagnostics missing_baseline(const Shaped& shaped, const Recipe& recipe);
Diagnostics gaps(const Shaped& shaped, const Recipe& recipe);

// order.cpp: whether the rows are in the order in which their outcomes became known.
/// Where nothing gives the order, rows that are sorted by outcome or by forecast have none.
[[nodiscard]] Dataset with_sorted_rows_unordered(Dataset dataset, const Recipe& recipe);
[[nodiscard]] std::size_t count_ordered(const Dataset& dataset);
Diagnostics row_order(const Shaped& shaped, const Recipe& recipe);
Diagnostics late_forecasts(const Shaped& shaped, const Recipe& recipe);
Diagnostics lead_units(const Shaped& shaped, const Recipe& recipe);
Diagnostics hidden_history(const Shaped& shaped, const Recipe& recipe);
Diagnostics needless_independence(const Shaped& shaped, const Recipe& recipe);

/// For rows in time order. Unless it is allowed, throws if each row still has its complement beside
/// it, or if nearly all do and they are not declared independent.
[[nodiscard]] Diagnostics both_sides(const Table& table, const Recipe& recipe);

}  // namespace forecheck::reading
