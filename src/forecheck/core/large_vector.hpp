#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forecheck {

/// Faults on small pages would take a third of the time that reading a large file does.
inline void prefer_huge_pages(void* untouched, std::size_t bytes) {
  constexpr std::size_t kPage = 4096;
  constexpr std::size_t kWorthHugePages = std::size_t{6} << 20U;
  if (bytes < kWorthHugePages) return;
  const std::size_t to_page = kPage - reinterpret_cast<std::uintptr_t>(untouched) % kPage;
  madvise(static_cast<char*>(untouched) + to_page, (bytes - to_page) / kPage * kPage,
          MADV_HUGEPAGE);
}

template <class T>
void reserve_large(std::vector<T>& values, std::size_t size) {
  std::vector<T> larger;
  larger.reserve(size);
  prefer_huge_pages(larger.data(), size * sizeof(T));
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

}  // namespace forecheck
