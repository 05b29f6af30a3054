#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forecheck::table {

/// Reserves room, in huge pages if there is much of it: faults on small pages would take a third
/// of the time that reading does.
template <class T>
void reserve_large(std::vector<T>& values, std::size_t size) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kWorthHugePages = std::size_t{6} << 20U;
  std::vector<T> larger;
  larger.reserve(size);
  if (size * sizeof(T) >= kWorthHugePages) {
    auto* const start = reinterpret_cast<char*>(larger.data());
    const std::size_t to_page = kPage - reinterpret_cast<std::uintptr_t>(start) % kPage;
    madvise(start + to_page, (size * sizeof(T) - to_page) / kPage * kPage, MADV_HUGEPAGE);
  }
  larger.assign(values.begin(), values.end());
  values.swap(larger);
}

template <class T>
[[nodiscard]] std::vector<T> large_vector(std::size_t size, T value = {}) {
  std::vector<T> values;
  reserve_large(values, size);
  values.resize(size, value);
  return values;
}

}  // namespace forecheck::table
