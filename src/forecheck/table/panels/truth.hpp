#pragma once

#include <span>

#include "forecheck/core/progress.hpp"
#include "forecheck/table/panels/context.hpp"
#include "forecheck/table/rows/outcomes.hpp"
#include "forecheck/table/text/row_source.hpp"

namespace forecheck::table {

/// Reads the --truth file and gives each row of the table its event's outcome. Events that
/// nobody forecast become a series of history in their group, where the file can place them.
void join_truth(const Context& context, RowSource& file, OutcomeReader& reader, const Names& labels,
                const Progress& progress);

/// Drops the history that comes after all of a group's events, which are in time order.
void trim_history(std::span<const Series> group, Series& history, Findings& findings);

}  // namespace forecheck::table
