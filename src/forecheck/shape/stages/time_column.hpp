#pragma once

#include <limits>

#include "forecheck/shape/stages/stages.hpp"

namespace forecheck::reading {

inline constexpr double kMissingTime = std::numeric_limits<double>::infinity();

/// One column of a time key.
struct TimeColumn {
  std::vector<double> values;   ///< Numbers or seconds, for each distinct key.
  std::optional<Moment> model;  ///< A typical cell, unless only the order of the values is sure.
};

/// Throws if a cell is no time, or if the column could be read in two orders.
[[nodiscard]] TimeColumn read_time_column(const Table& table, const Recipe& recipe, Key key,
                                          std::size_t part);

/// Of codes, by their value in one part after another.
[[nodiscard]] std::vector<Code> dense_ranks(const std::vector<std::vector<double>>& parts);

}  // namespace forecheck::reading
