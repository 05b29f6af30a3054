#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::attacking {

/// The indices of the `count` lowest keys, lowest first, and in order among equals.
template <class Key>
std::vector<std::size_t> lowest(std::size_t size, std::size_t count, const Key& key) {
  std::vector<std::size_t> indices(size);
  std::iota(indices.begin(), indices.end(), 0);
  count = std::min(count, size);
  std::ranges::partial_sort(indices, indices.begin() + static_cast<std::ptrdiff_t>(count), {},
                            [&](std::size_t i) { return std::pair(key(i), i); });
  indices.resize(count);
  return indices;
}

/// A round's mixture, on which the truth passes at the rate `honest`. The shares come unweighted.
[[nodiscard]] Obstacle mixture_obstacle(const Round& round, double honest,
                                        const std::function<Share(std::size_t nature)>& share_of);

/// By Lemma 12 the trained cheater can fall far short only where the check fails the truth.
[[nodiscard]] Obstacle find_obstacle(const Arena& arena, const AttackResult& result,
                                     bool lacks_games, const Progress& progress);

}  // namespace forecheck::attacking
