#include "forecheck/core/random.hpp"

namespace forecheck {

void RandomStream::refill() noexcept {
  constexpr int kRounds = 10;
  constexpr std::array<__uint128_t, 2> kMultipliers = {0xD2E7470EE14C6C93, 0xCA5A826395121157};
  constexpr std::array<std::uint64_t, 2> kKeySteps = {0x9E3779B97F4A7C15, 0xBB67AE8584CAA73B};
  const auto high = [](__uint128_t product) { return static_cast<std::uint64_t>(product >> 64U); };
  const auto low = [](__uint128_t product) { return static_cast<std::uint64_t>(product); };

  std::array<std::uint64_t, 4> words = {counter_++, trial_, 0, 0};
  std::array<std::uint64_t, 2> key = {seed_, static_cast<std::uint64_t>(purpose_)};
#pragma GCC unroll 10
  for (int round = 0; round < kRounds; ++round) {
    const __uint128_t first = kMultipliers[0] * words[0];
    const __uint128_t second = kMultipliers[1] * words[2];
    words = {high(second) ^ words[1] ^ key[0], low(second), high(first) ^ words[3] ^ key[1],
             low(first)};
    key = {key[0] + kKeySteps[0], key[1] + kKeySteps[1]};
  }
  block_ = words;
  used_ = 0;
}

Outcome RandomStream::draw(std::span<const double> distribution) noexcept {
  double left = uniform();
  if (distribution.size() == 1) return left < distribution[0] ? 1 : 0;
  std::size_t drawn = 0;
  for (std::size_t k = 0; k < distribution.size() && left >= 0; ++k) {
    if (distribution[k] > 0) drawn = k;  // Rounding must never pick an impossible class.
    left -= distribution[k];
  }
  return static_cast<Outcome>(drawn);
}

}  // namespace forecheck
