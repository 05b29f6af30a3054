#include "forecheck/core/parallel.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <mutex>

#include "forecheck/core/stopping.hpp"

namespace forecheck {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
    return;
  }
  std::atomic<std::size_t> first_failed = count;
  std::exception_ptr failure;
  std::mutex guard;
  const auto* const should_stop = StopScope::current();
  // Isolation stops a waiting thread from starting an outer task, and holding its memory too.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t index) {
      if (index > first_failed) return;
      try {
        const StopScope scope(should_stop);
        stop_if_asked();
        body(index);
      } catch (...) {
        const std::scoped_lock lock(guard);
        if (index < first_failed) {
          first_failed = index;
          failure = std::current_exception();
        }
      }
    });
  });
  if (failure) std::rethrow_exception(failure);
}

void run_pipeline(std::size_t slots, const std::function<bool(std::size_t)>& cut,
                  const std::function<void(std::size_t)>& work,
                  const std::function<void(std::size_t)>& take) {
  if (slots == 1) {
    for (; cut(0); take(0)) work(0);
    return;
  }
  std::size_t items = 0;
  // Items leave in order, so a ring of slots is never overtaken.
  const auto first = [&](tbb::flow_control& flow) {
    const std::size_t slot = items++ % slots;
    if (!cut(slot)) flow.stop();
    return slot;
  };
  const auto second = [&](std::size_t slot) {
    work(slot);
    return slot;
  };
  using tbb::filter_mode;
  tbb::parallel_pipeline(
      slots, tbb::make_filter<void, std::size_t>(filter_mode::serial_in_order, first) &
                 tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel, second) &
                 tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, take));
}

std::size_t chunks_in_flight() {
  return 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

void run_on_threads(std::size_t threads, const std::function<void()>& job) {
  const auto cores = static_cast<std::size_t>(tbb::info::default_concurrency());
  tbb::task_arena arena(static_cast<int>(threads == 0 ? cores : std::min(threads, cores)));
  arena.execute(job);
}

}  // namespace forecheck
