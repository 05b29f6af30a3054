#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>

namespace forecheck::attacking {

// docs/attack.md states each of these.
inline constexpr std::size_t kMaxTurns = 100'000;
inline constexpr std::size_t kMaxSequenceDays = 20;
inline constexpr std::size_t kMaxRounds = 1'000'000;
/// Each is a column of the linear program.
inline constexpr std::size_t kMaxSequenceRounds = 5'000;
inline constexpr std::size_t kMaxAddedRounds = 500;
inline constexpr std::size_t kMaxTrials = 1'000'000'000;
/// Rounds times natures.
inline constexpr std::size_t kMaxWeights = 500'000'000;
/// Turns times contexts times classes times natures. A larger pool takes the general path.
inline constexpr std::size_t kMaxTableEntries = 20'000'000;
/// Of a pool's catalog strings. Beyond it, tricks are played on the base rate, not on round one.
inline constexpr std::size_t kMaxTrickedPoolBytes = 8'000'000;
/// Updates of one nature's weight by one outcome. Each limit is some hours' work for two cores,
/// and far more with natures that are scripts or machines.
inline constexpr double kMaxTableUpdates = 1e15;
inline constexpr double kMaxGeneralUpdates = 4e12;
inline constexpr std::size_t kMaxLevels = 99;
inline constexpr double kThinnestTail = 1e-6;

/// Whether they rise, and are within those limits.
[[nodiscard]] inline bool are_levels(std::span<const double> levels) {
  return !levels.empty() && levels.size() <= kMaxLevels && levels.front() >= kThinnestTail &&
         levels.back() <= 1 - kThinnestTail &&
         std::ranges::adjacent_find(levels, std::greater_equal()) == levels.end();
}

}  // namespace forecheck::attacking
