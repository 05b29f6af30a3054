#pragma once

#include <functional>

// For work that is too deep inside a job to be handed its Progress, such as a user's script.

namespace forecheck {

/// While it lives, stop_if_asked() asks `should_stop`: on this thread, and in the tasks that this
/// thread gives to parallel_for().
class StopScope {
 public:
  using Question = std::function<bool()>;

  /// It may be null or empty.
  explicit StopScope(const Question* should_stop) noexcept;
  StopScope(const StopScope&) = delete;
  StopScope& operator=(const StopScope&) = delete;
  ~StopScope();

  [[nodiscard]] static const Question* current() noexcept;

 private:
  const Question* outer_;
};

/// Throws Cancelled if the job's caller wants it stopped.
void stop_if_asked();

}  // namespace forecheck
