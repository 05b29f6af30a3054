#include "forecheck/hardness/impostor/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/hardness/integer.hpp"

namespace forecheck::hardness {
namespace {

/// The bits under the mask, packed with the lowest lowest.
std::uint16_t packed(std::uint32_t bits, std::uint32_t mask) {
  unsigned result = 0;
  for (unsigned place = 0; mask != 0; mask &= mask - 1, ++place) {
    result |= ((bits >> std::countr_zero(mask)) & 1U) << place;
  }
  return static_cast<std::uint16_t>(result);
}

std::vector<std::uint16_t> pack_half(std::span<const std::uint32_t> sets, unsigned width,
                                     unsigned shift) {
  std::vector<std::uint16_t> rows;
  rows.reserve(sets.size() << width);
  for (std::uint32_t half = 0; half >> width == 0; ++half) {
    for (const std::uint32_t set : sets) rows.push_back(packed(half << shift, set));
  }
  return rows;
}

}  // namespace

std::vector<std::uint32_t> Design::sets(std::size_t most) const {
  constexpr std::uint32_t kStride = 0x9E3779B1;  // Odd, so it visits every mask, and scatters them.
  const std::uint32_t masks = 1U << seed_bits;
  std::vector<std::uint32_t> kept;
  for (std::uint32_t i = 0; i < masks && kept.size() < most; ++i) {
    const std::uint32_t mask = i * kStride % masks;
    const auto clashes = [&](std::uint32_t set) {
      return std::cmp_greater(std::popcount(set & mask), overlap);
    };
    if (std::cmp_equal(std::popcount(mask), set_size) && std::ranges::none_of(kept, clashes)) {
      kept.push_back(mask);
    }
  }
  return kept;
}

Bits inverse_rank_function(unsigned inputs, std::uint32_t prime) {
  std::vector<std::uint64_t> inverses(std::size_t{1} << inputs);
  for (std::size_t x = 0; x < inverses.size(); ++x) {
    inverses[x] = power_modulo(x + 2, prime - 2, prime).get_ui();  // By Fermat's little theorem.
  }
  std::vector<std::uint64_t> sorted = inverses;
  std::ranges::sort(sorted);
  Bits table;
  for (const std::uint64_t value : inverses) table.push_back(value < sorted[sorted.size() / 2]);
  return table;
}

Generator::Generator(const Design& design, Bits function, std::size_t length)
    : seed_bits_(design.seed_bits), length_(length), function_(std::move(function)) {
  const std::vector<std::uint32_t> sets = design.sets(length);
  if (sets.size() < length || function_.size() != std::size_t{1} << design.set_size) {
    throw InputError(fmt::format("a function of {} values and {} sets do not make {} bits",
                                 function_.size(), sets.size(), length),
                     "Give a set for each bit, and a value for each input of a set's size.");
  }
  const unsigned low = seed_bits_ / 2;
  from_low_ = pack_half(sets, low, 0);
  from_high_ = pack_half(sets, seed_bits_ - low, low);
}

void Generator::expand(std::uint64_t seed, Bits& output) const {
  const unsigned low = seed_bits_ / 2;
  const std::uint16_t* const lows = from_low_.data() + seed % (1U << low) * length_;
  const std::uint16_t* const highs = from_high_.data() + (seed >> low) * length_;
  const Outcome* const function = function_.data();
  output.resize(length_);
  std::transform(lows, lows + length_, highs, output.begin(),
                 [function](unsigned a, unsigned b) { return function[a | b]; });
}

}  // namespace forecheck::hardness
