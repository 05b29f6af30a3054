#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace forecheck {

/// Calls body(0), ..., body(count - 1) on the available threads. If several calls throw, the
/// exception of the lowest index is the one that comes out.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Passes items through three stages. `cut` readies the next in a slot, or says that there is none;
/// `work` runs on several slots at once; and `take` frees the slots, in the order that they were
/// cut.
void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& cut,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& take);

/// Enough slots to keep every thread busy.
[[nodiscard]] std::size_t chunks_in_flight();

/// Runs a job on at most `threads` threads; 0 means all cores.
void run_on_threads(std::size_t threads, const std::function<void()>& job);

/// Applies body(begin, end) to fixed chunks of [0, size) and merges the parts in index order.
/// Rounding depends on order, so this is what keeps results equal on any number of threads.
template <class Body>
[[nodiscard]] auto reduce_chunks(std::size_t size, std::size_t chunk, const Body& body) {
  if (size <= chunk) return body(std::size_t{0}, size);
  std::vector<decltype(body(size, size))> parts((size + chunk - 1) / chunk);
  parallel_for(parts.size(),
               [&](std::size_t i) { parts[i] = body(i * chunk, std::min(size, (i + 1) * chunk)); });
  auto whole = std::move(parts.front());
  for (std::size_t i = 1; i < parts.size(); ++i) whole.merge(parts[i]);
  return whole;
}

/// reduce_chunks for a body that returns a number.
template <class Body>
[[nodiscard]] auto sum_chunks(std::size_t size, std::size_t chunk, const Body& body) {
  struct Sum {
    decltype(body(size, size)) value = 0;
    void merge(const Sum& other) { value += other.value; }
  };
  const auto part = [&](std::size_t first, std::size_t end) { return Sum{body(first, end)}; };
  return reduce_chunks(size, chunk, part).value;
}

/// Enough rows to outweigh the cost of a task, and few enough to stay in cache.
inline constexpr std::size_t kChunkRows = std::size_t{1} << 15U;

}  // namespace forecheck
