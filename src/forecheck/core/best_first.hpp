#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace forecheck {

/// Puts a few items in falling order of `merit`, and keeps the order of equals. With GCC 12's
/// library, Clang warns of std::stable_sort itself.
template <class T>
void put_best_first(std::vector<T>& items, const auto& merit) {
  for (auto next = items.begin(); next != items.end(); ++next) {
    const auto place = std::ranges::upper_bound(items.begin(), next, std::invoke(merit, *next),
                                                std::greater(), merit);
    std::rotate(place, next, next + 1);
  }
}

}  // namespace forecheck
