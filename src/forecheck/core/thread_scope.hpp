#pragma once

#include <utility>

namespace forecheck {

/// While it lives, current() gives its value on this thread: for code that cannot be handed it.
template <class T>
class ThreadScope {
 public:
  explicit ThreadScope(T* value) noexcept : outer_(std::exchange(innermost, value)) {}
  ThreadScope(const ThreadScope&) = delete;
  ThreadScope& operator=(const ThreadScope&) = delete;
  ~ThreadScope() { innermost = outer_; }

  /// Null outside any scope.
  [[nodiscard]] static T* current() noexcept { return innermost; }

 private:
  static inline thread_local T* innermost = nullptr;
  T* outer_;
};

}  // namespace forecheck
