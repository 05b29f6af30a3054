#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>

#include "forecheck/attack/games/game_batch.hpp"

namespace forecheck::attacking {

/// A table's rows are padded to a multiple of this many natures, and aligned to match.
inline constexpr std::size_t kGroupNatures = 8;

/// Weights are scaled to sum to this rather than to 1, which keeps them far from underflow.
inline constexpr double kWeightTotal = 0x1p500;

/// A word is a binary outcome and the two before it, with the latest as its highest bit.
inline constexpr std::size_t kWords = 8;

struct KernelInput {
  /// For each turn and context, a row for each class: its probability under each nature.
  const double* table;
  std::size_t row_length;
  bool stationary;       ///< Every turn has the same rows.
  const double* prior;   ///< A row that sums to kWeightTotal.
  const double* floors;  ///< A row: a nature whose weight falls to this is dropped.
  /// The same table, if it has no more than two outcomes and two of memory: for each stretch,
  /// nature and turn, the probability of each word's outcome. If it is stationary, just for each
  /// nature.
  const double* by_word = nullptr;
};

using GameSet = std::bitset<GameBatch::kMaxGames>;

struct KernelOutput {
  /// The games that it gave up on, as their outcomes were all but impossible under every nature.
  GameSet lost;
  /// Of one nature's weight by one outcome: those really made, for the benchmark.
  std::uint64_t updates = 0;
};

/// Takes rows that hold twice a context plus a binary outcome, and leaves the outcomes and their
/// rows in a table of that shape.
void split_words(std::size_t turn_length, std::size_t row_length, GameBatch& batch);

/// Fills a seat's forecasts with the posterior mean, to six decimals.
[[nodiscard]] KernelOutput forecast_from_table(const KernelInput& input, GameBatch& batch,
                                               Seat seat);

}  // namespace forecheck::attacking
