#pragma once

#include "forecheck/shape/table.hpp"

// When each forecast was made, and so what it could know.

namespace forecheck::reading {

/// Replaces the codes of a column of leads by ranks, the longest first. Throws if one is no lead.
void rank_leads(Table& table, const Recipe& recipe, Timelines& lines);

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

}  // namespace forecheck::reading
