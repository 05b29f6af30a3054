#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace forecheck {

/// For ranks, pooling and bins, forecasts equal to 12 decimals are equal: 0.1 + 0.2 is 0.3.
inline constexpr std::uint64_t kTieUnits = 1'000'000'000'000;

[[nodiscard]] inline std::uint64_t tie_key(double forecast) noexcept {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a slow call.
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(forecast * kTieUnits + 0.5));
}

inline constexpr std::size_t kBins = 10;

/// Bins are [0, 0.1), ..., [0.9, 1].
[[nodiscard]] inline std::size_t bin_of(double forecast) noexcept {
  return std::min<std::size_t>(tie_key(forecast) / (kTieUnits / kBins), kBins - 1);
}

}  // namespace forecheck
