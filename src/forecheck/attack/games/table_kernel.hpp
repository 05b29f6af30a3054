#pragma once

#include <hwy/aligned_allocator.h>

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/attack/games/game_batch.hpp"

namespace forecheck::attacking {

/// A table's rows are padded to a multiple of this many natures, and aligned to match.
inline constexpr std::size_t kGroupNatures = 8;

/// Weights are scaled to sum to this rather than to 1, which keeps them far from underflow.
inline constexpr double kWeightTotal = 0x1p500;

/// A word is a binary outcome and the two before it, with the latest as its highest bit.
inline constexpr std::size_t kWords = 8;
inline constexpr std::size_t kWordTurns = kStretchTurns / 2;

/// A table of two outcomes and two of memory, as the probability of each word's outcome.
struct WordTable {
  struct Place {
    std::uint32_t first;
    std::uint32_t stride;  ///< From turn to turn: 0 while a nature stays the same.
  };
  /// For each kWordTurns turns, or just once if the table is stationary, and for each nature.
  std::vector<Place> places;
  hwy::AlignedFreeUniquePtr<double[]> chances;
};

struct KernelInput {
  /// For each turn and context, a row for each class: its probability under each nature.
  const double* table;
  std::size_t row_length;
  bool stationary;       ///< Every turn has the same rows.
  const double* prior;   ///< A row that sums to kWeightTotal.
  const double* floors;  ///< A row: a nature whose weight falls to this is dropped.
  const WordTable* by_word = nullptr;
};

using GameSet = std::bitset<GameBatch::kMaxGames>;

struct KernelOutput {
  /// The games that it gave up on, as their outcomes were all but impossible under every nature.
  GameSet lost;
  /// Of one nature's weight by one outcome: those really made, for the benchmark.
  std::uint64_t updates = 0;
};

/// Fills a seat's forecasts with the posterior mean, to six decimals.
[[nodiscard]] KernelOutput forecast_from_table(const KernelInput& input, GameBatch& batch,
                                               Seat seat);

}  // namespace forecheck::attacking
