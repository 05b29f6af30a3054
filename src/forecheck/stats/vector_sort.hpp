#pragma once

#include <hwy/contrib/sort/vqsort.h>

#include <span>

namespace forecheck {

/// Highway's vectorised quicksort. A hwy::uint128_t sorts by `hi`, then by `lo`.
template <class Key>
void vector_sort(std::span<Key> keys) {
  thread_local const hwy::Sorter sorter;
  sorter(keys.data(), keys.size(), hwy::SortAscending());
}

}  // namespace forecheck
