#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "forecheck/core/error.hpp"

namespace forecheck {

/// How a caller watches and stops a job. Either callback may be empty, and both may be called
/// from several threads at once.
struct Progress {
  /// `total` is 0 when it is not known.
  std::function<void(std::string_view stage, std::uint64_t done, std::uint64_t total)> report;
  std::function<bool()> should_stop;

  /// Throws Cancelled if the caller wants the job stopped.
  void update(std::string_view stage, std::uint64_t done, std::uint64_t total) const {
    if (should_stop && should_stop()) throw Cancelled();
    if (report) report(stage, done, total);
  }
};

}  // namespace forecheck
