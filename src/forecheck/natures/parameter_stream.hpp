#pragma once

#include <cstdint>

#include "forecheck/core/random.hpp"

namespace forecheck {

/// The numbers that a seeded nature or pool is made of. Nobody in a game draws for this purpose, so
/// they are independent of its coins even when the seeds are equal.
[[nodiscard]] inline RandomStream parameter_stream(std::uint64_t seed, std::uint64_t index) {
  return {seed, Purpose::kShuffle, index};
}

/// What a nature with hidden probabilities draws them from, in one game.
[[nodiscard]] inline std::uint64_t secret_of(std::uint64_t seed, std::uint64_t trial) {
  return RandomStream(seed, Purpose::kBand, trial).bits();
}

}  // namespace forecheck
