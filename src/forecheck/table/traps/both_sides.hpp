#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {

/// The rows that may lack their other side, for each that has it.
inline constexpr double kMostOrphans = 0.1;

/// How many more rows have one outcome than have the other.
[[nodiscard]] inline std::size_t imbalance(std::span<const Outcome> outcomes) {
  const auto twice = 2 * static_cast<std::size_t>(std::ranges::count(outcomes, 1));
  return std::max(twice, outcomes.size()) - std::min(twice, outcomes.size());
}

[[nodiscard]] inline bool are_few(std::size_t orphans, std::size_t rows) {
  return static_cast<double>(orphans) <= kMostOrphans * static_cast<double>(rows);
}

/// For rows sorted by time. Throws if each row still has its complement beside it, or if nearly all
/// do and they are not declared `independent`.
void refuse_both_sides(const Series& series, const Table& table, bool independent);

}  // namespace forecheck::table
