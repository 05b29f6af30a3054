#pragma once

#include "forecheck/table/findings.hpp"
#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {

// A contest may have a row for each side, with complementary forecasts and outcomes. The side that
// is kept is the first by name: a file's own order may put the winner first.

/// For rows sorted by event, where both sides have the same key and another column names them.
void merge_sides_of_events(Series& series, const Table& table, Findings& findings);

/// For one row an event, where the key holds both names, as (A, B) and as (B, A).
void merge_mirrored_events(Series& series, const Table& table, Findings& findings);

}  // namespace forecheck::table
