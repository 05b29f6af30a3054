#pragma once

#include <cstddef>
#include <span>

#include "forecheck/attack/games/game_batch.hpp"

namespace forecheck::attacking {

/// A table of two outcomes, with no more than two of memory.
struct BinaryTable {
  const double* entries;
  std::size_t contexts;
  std::size_t row_length;
  std::size_t turn_length;
};

/// Draws each game's outcomes from the nature in its column, and finds their rows.
void draw_from_table(const BinaryTable& table, std::span<const std::size_t> columns,
                     RandomStream coins, GameBatch& batch);

}  // namespace forecheck::attacking
