#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <span>
#include <type_traits>

namespace forecheck {

/// Highway's vectorised quicksort. A hwy::uint128_t sorts by `hi`, then by `lo`.
template <class Key>
void vector_sort(std::span<Key> keys) {
  // Highway asks the kernel for random bytes each time, which takes longer than sorting so few.
  constexpr std::size_t kFew = 64;
  if constexpr (std::is_arithmetic_v<Key>) {
    if (keys.size() <= kFew) {
      std::ranges::sort(keys);
      return;
    }
  }
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

}  // namespace forecheck
