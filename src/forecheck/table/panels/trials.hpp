#pragma once

#include <cstddef>

#include "forecheck/table/dataset.hpp"
#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {

/// Throws if expanding the table's counts would pass the limit.
void check_trial_total(const Table& table);

/// Replaces each row of a panel by one for each of its trials, in the same step and segment.
void expand_trials(const Rows& counts, Panel& panel);

}  // namespace forecheck::table
