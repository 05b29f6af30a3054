#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "forecheck/core/record.hpp"

namespace forecheck::table {

/// The sampled rows in which one forecaster has one value of a column.
struct ValueTally {
  std::uint64_t value = 0;  ///< Its fingerprint.
  double number = 0;        ///< NaN if it is no number.
  std::uint32_t rows = 0;
  std::uint32_t runs = 0;     ///< Unbroken stretches of the forecaster's rows that they make.
  std::uint32_t arrival = 0;  ///< Rises with the first row's place in the files.
  Outcome outcome = 0;        ///< In the first row.
  bool mixed = false;         ///< Whether any other row's outcome differs.
};

struct Recurrence {
  double share_of_rows = 0;  ///< That repeat an event.
  double rows_per_value = 0;
  bool all_steady = false;  ///< No value was seen with two outcomes.
};

/// Whether a column's values behave like the names of events: many of them recur, in a fair share
/// of the rows, each with one outcome, far beyond chance, and not because they measure it or it
/// seldom changes. A few values will do if their rows keep to a schedule, which only a sample that
/// `is_whole` can show.
[[nodiscard]] std::optional<Recurrence> find_recurring_events(std::span<const ValueTally> tallies,
                                                              bool is_whole);

}  // namespace forecheck::table
