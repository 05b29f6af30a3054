#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/attack/games/game_batch.hpp"
#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/attack/games/table_kernel.hpp"
#include "forecheck/natures/finite_memory.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

using AlignedDoubles = hwy::AlignedFreeUniquePtr<double[]>;

/// The fast path: a pool of natures with finite memory, written out as a row of probabilities for
/// each turn, context and class.
class NatureTable {
 public:
  /// Null if some nature has no table, or the whole would be too large.
  [[nodiscard]] static std::unique_ptr<NatureTable> compile(const Pool& pool, std::size_t turns);

  /// The nature in each column. Like natures are neighbours, so that whole vectors of them drop
  /// out of a game together.
  [[nodiscard]] const std::vector<std::size_t>& order() const noexcept { return order_; }

  /// Weights as the kernel takes them: a row of the prior, then a row of floors.
  [[nodiscard]] AlignedDoubles arrange(std::span<const double> weights, Precision precision) const;

  /// Draws each game from the nature in its column, as that nature would from these coins.
  void draw(std::span<const std::size_t> columns, RandomStream coins, GameBatch& batch) const;

  /// After draw(), with the same columns.
  void seat_truth(std::span<const std::size_t> columns, GameBatch& batch) const;

  /// Finds the rows for outcomes that were drawn elsewhere.
  void locate(GameBatch& batch) const;

  /// After draw() or locate().
  [[nodiscard]] KernelOutput forecast(const AlignedDoubles& prior, GameBatch& batch,
                                      Seat seat) const;

 private:
  using Natures = std::vector<std::unique_ptr<FiniteMemoryNature>>;

  NatureTable(const Natures& natures, std::size_t turns, std::size_t contexts, bool stationary);

  /// Walks one game's contexts, taking outcomes from choose(turn, the context's first row).
  template <class Choose>
  void walk(GameBatch& batch, std::size_t game, const Choose& choose) const;
  void arrange_by_word(std::size_t turns);
  void pad(GameBatch& batch, std::size_t game) const;

  std::size_t classes_;
  std::size_t contexts_;
  std::size_t row_length_;
  std::size_t turn_length_;  ///< 0 if every turn has the same rows.
  std::size_t padding_row_;  ///< Rows of ones, for the turns that fill out the last stretch.
  std::vector<std::size_t> order_;
  AlignedDoubles entries_;
  WordTable by_word_;  ///< Empty if the natures have more outcomes or memory.
};

}  // namespace forecheck::attacking
