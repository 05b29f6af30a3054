#pragma once

#include <hwy/aligned_allocator.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/attack/games/batch.hpp"
#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/attack/games/table_kernel.hpp"
#include "forecheck/natures/finite_memory.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

template <class Real>
using AlignedArray = hwy::AlignedFreeUniquePtr<Real[]>;

/// Weights as the kernel takes them: a row of the prior, then a row of floors. Only one of the two
/// arrays is set.
struct TablePrior {
  AlignedArray<float> floats;
  AlignedArray<double> doubles;
};

/// The fast path: a pool of natures with finite memory, written out as a row of probabilities for
/// each turn, context and class.
class NatureTable {
 public:
  /// Null if some nature has no table, or the whole would be too large.
  [[nodiscard]] static std::unique_ptr<NatureTable> compile(const Pool& pool, std::size_t turns);

  /// The nature in each column. Like natures are neighbours, so that whole vectors of them drop
  /// out of a game together.
  [[nodiscard]] const std::vector<std::size_t>& order() const noexcept { return order_; }

  [[nodiscard]] TablePrior arrange(std::span<const double> weights, Precision precision) const;

  /// Draws game g from the nature in column first + g, as that nature would from these coins.
  void draw(std::size_t first, RandomStream coins, Batch& batch) const;

  /// Finds the rows for outcomes that were drawn elsewhere.
  void locate(Batch& batch) const;

  /// After draw() or locate(). Returns the games that are left for the general path.
  [[nodiscard]] GameSet forecast(const TablePrior& prior, Batch& batch) const;

 private:
  using Natures = std::vector<std::unique_ptr<FiniteMemoryNature>>;

  NatureTable(const Natures& natures, std::size_t turns, std::size_t contexts, bool stationary);

  /// Walks each game's contexts, taking outcomes from choose(turn)(game, row).
  template <class Choose>
  void walk(Batch& batch, const Choose& choose) const;

  std::size_t classes_;
  std::size_t row_length_;
  std::size_t turn_length_;  ///< 0 if every turn has the same rows.
  std::size_t padding_row_;  ///< Rows of ones, for the turns that fill out the last block.
  std::vector<std::size_t> order_;
  /// Indexed by context times classes plus outcome: the next context times classes.
  std::vector<std::uint32_t> next_context_;
  AlignedArray<double> doubles_;
  AlignedArray<float> floats_;
};

}  // namespace forecheck::attacking
