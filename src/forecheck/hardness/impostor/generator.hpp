#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "forecheck/hardness/bits.hpp"

namespace forecheck::hardness {

/// Sets of a seed's bits, each of one size, no two sharing more than `overlap`.
struct Design {
  unsigned seed_bits;
  unsigned set_size;
  unsigned overlap;

  /// As masks, found greedily: all that there are, or the first `most`.
  [[nodiscard]] std::vector<std::uint32_t> sets(std::size_t most = SIZE_MAX) const;
};

inline constexpr Design kSmallDesign = {16, 8, 6};
inline constexpr Design kLargeDesign = {20, 10, 8};
inline constexpr std::size_t kSmallDesignSets = 626;
inline constexpr std::size_t kLargeDesignSets = 6703;

inline constexpr std::uint32_t kOutcomeModulus = 2'147'483'647;
inline constexpr std::uint32_t kCoinModulus = 2'147'483'629;

/// A stand-in for a hard function of `inputs` bits, as a table: it is 1 on the half of the x with
/// the smallest inverse of x + 2, modulo a prime. Nothing so small is really hard.
[[nodiscard]] Bits inverse_rank_function(unsigned inputs, std::uint32_t prime);

/// The generator of Nisan and Wigderson (1994): output i is a function of the seed bits in set i.
class Generator {
 public:
  /// Throws InputError if the design has fewer than `length` sets.
  Generator(const Design& design, Bits function, std::size_t length);

  [[nodiscard]] unsigned seed_bits() const noexcept { return seed_bits_; }
  [[nodiscard]] std::uint64_t seeds() const noexcept { return std::uint64_t{1} << seed_bits_; }

  void expand(std::uint64_t seed, Bits& output) const;

 private:
  unsigned seed_bits_;
  std::size_t length_;
  Bits function_;
  // What each half of a seed adds to each output's input: a row of length_ for each value.
  std::vector<std::uint16_t> from_low_;
  std::vector<std::uint16_t> from_high_;
};

}  // namespace forecheck::hardness
