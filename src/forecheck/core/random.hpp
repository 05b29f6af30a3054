#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Who draws from a stream. The values are part of every seeded result: append only.
enum class Purpose : std::uint8_t { kSource, kForecaster, kCheck, kShuffle, kBand };

/// Philox 4x64-10 (Salmon et al. 2011), keyed so that any trial can be rerun alone.
class RandomStream {
 public:
  RandomStream() = default;
  RandomStream(std::uint64_t seed, Purpose purpose, std::uint64_t trial = 0) noexcept
      : seed_(seed), purpose_(purpose), trial_(trial) {}

  std::uint64_t bits() noexcept {
    if (used_ == block_.size()) refill();
    return block_[used_++];
  }

  /// On [0, 1).
  double uniform() noexcept { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  /// On 0, ..., bound - 1, with a bias under bound / 2^64.
  std::uint64_t below(std::uint64_t bound) noexcept {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits()) * bound) >> 64U);
  }

  /// A class drawn from a forecast's distribution.
  Outcome draw(std::span<const double> distribution) noexcept;

 private:
  void refill() noexcept;

  std::uint64_t seed_ = 0;
  Purpose purpose_ = Purpose::kSource;
  std::uint64_t trial_ = 0;
  std::uint64_t counter_ = 0;
  std::array<std::uint64_t, 4> block_{};
  std::size_t used_ = block_.size();
};

}  // namespace forecheck
