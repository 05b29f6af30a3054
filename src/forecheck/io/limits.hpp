#pragma once

#include <cstddef>

namespace forecheck::reading {

// docs/input.md states each of these.
inline constexpr std::size_t kMaxRowBytes = std::size_t{1} << 20U;
inline constexpr std::size_t kMaxColumns = 20'000;
inline constexpr std::size_t kMaxRowsAboveHeader = 1'000;
inline constexpr std::size_t kMaxJsonDepth = 64;
inline constexpr std::size_t kMaxRows = 2'000'000'000;
inline constexpr std::size_t kMaxTrials = 100'000'000;
inline constexpr std::size_t kMaxDistinctTextBytes = 4'000'000'000;

}  // namespace forecheck::reading
