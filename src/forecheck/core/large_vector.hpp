#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forecheck {

/// Of the whole pages in some memory. Advice that the kernel does not take does no harm.
inline void advise(void* memory, std::size_t bytes, int advice) {
  constexpr std::size_t kPage = 4096;
  const std::size_t to_page = kPage - reinterpret_cast<std::uintptr_t>(memory) % kPage;
  madvise(static_cast<char*>(memory) + to_page, (bytes - to_page) / kPage * kPage, advice);
}

/// Faults on small pages would take a third of the time that reading a large file does.
inline void prefer_huge_pages(void* untouched, std::size_t bytes) {
  constexpr std::size_t kWorthHugePages = std::size_t{3} << 20U;
  if (bytes >= kWorthHugePages) advise(untouched, bytes, MADV_HUGEPAGE);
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
  constexpr int kPopulateWrite = 23;  // MADV_POPULATE_WRITE, which older headers lack.
  constexpr std::size_t kWorthOneCall = std::size_t{1} << 20U;
  if (size * sizeof(T) >= kWorthOneCall) advise(values.data(), size * sizeof(T), kPopulateWrite);
  values.resize(size, value);
  return values;
}

}  // namespace forecheck
