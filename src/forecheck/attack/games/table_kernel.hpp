#pragma once

#include <bitset>
#include <cstddef>

#include "forecheck/attack/games/batch.hpp"

namespace forecheck::attacking {

/// A table's rows are padded to a multiple of this many natures, and aligned to match.
inline constexpr std::size_t kGroupNatures = 16;

/// Weights are scaled to sum to this rather than to 1, which doubles the range of a float.
inline constexpr double kWeightTotal = 0x1p100;

template <class Real>
struct KernelInput {
  /// From a turn's entry in Batch::rows(), a row for each class: its probability under each nature.
  const Real* table;
  std::size_t row_length;
  const Real* prior;   ///< A row that sums to kWeightTotal.
  const Real* floors;  ///< A row: a nature whose weight falls to this is dropped.
};

using GameSet = std::bitset<Batch::kMaxGames>;

/// Fills each game's forecasts with the posterior mean, to six decimals. Returns the games that it
/// gave up on, because their outcomes were impossible or nearly so under every nature.
[[nodiscard]] GameSet forecast_from_table(const KernelInput<float>& input, Batch& batch);
[[nodiscard]] GameSet forecast_from_table(const KernelInput<double>& input, Batch& batch);

}  // namespace forecheck::attacking
