#pragma once

#include <functional>

#include "forecheck/core/error.hpp"
#include "forecheck/core/thread_scope.hpp"

// For work that is too deep inside a job to be handed its Progress, such as a user's script.

namespace forecheck {

/// While it lives, stop_if_asked() asks its function, which may be null or empty: on this thread,
/// and in the tasks that this thread gives to parallel_for().
using StopScope = ThreadScope<const std::function<bool()>>;

/// Throws Cancelled if the job's caller wants it stopped.
inline void stop_if_asked() {
  const auto* const should_stop = StopScope::current();
  if (should_stop != nullptr && *should_stop && (*should_stop)()) throw Cancelled();
}

}  // namespace forecheck
