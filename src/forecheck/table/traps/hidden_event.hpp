#pragma once

#include <optional>
#include <span>

#include "forecheck/table/traps/repeat_sample.hpp"

namespace forecheck::table {

struct Recurrence {
  double share_of_rows = 0;  ///< That repeat an event.
  double rows_per_value = 0;
};

/// Whether a column's values behave like the names of events: many of them recur, in a fair share
/// of the rows, each with one outcome, far beyond chance, and not because they measure it.
[[nodiscard]] std::optional<Recurrence> find_recurring_events(std::span<const ValueTally> tallies);

}  // namespace forecheck::table
