#pragma once

#include "forecheck/io/chunk.hpp"
#include "forecheck/options/record.hpp"

namespace forecheck::reading {

/// How odds are written. One forecaster's odds keep to one notation.
enum class Notation : std::uint8_t {
  kNone,
  kUnsigned,  ///< Only numbers from 100 up, which could be decimal or American.
  kDecimal,
  kAmerican,
  kFractional,
};

/// What the options say, or else the first cell of these columns that tells.
[[nodiscard]] Notation notation_of(const Chunk& chunk, const std::vector<Columns>& sums,
                                   const RecordOptions& options);

/// The probabilities that a column's odds imply. Refuses a cell in another notation.
void read_odds(const Chunk& chunk, std::size_t column, Notation notation, std::vector<double>& out);

[[noreturn]] void refuse_unsigned_odds(const Chunk& chunk, std::size_t column);

}  // namespace forecheck::reading
