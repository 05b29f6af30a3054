#pragma once

#include <cstddef>

#include "forecheck/audit/options.hpp"
#include "forecheck/audit/result.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/table/record_options.hpp"

namespace forecheck {

/// How a job is run. Nothing here changes its result.
struct RunOptions {
  std::size_t threads = 0;  ///< 0 means all cores.
  Progress progress = {};
};

// Both throw InputError on bad input or options, and Cancelled when asked to stop.

[[nodiscard]] ScoreResult score(const RecordOptions& record, const RunOptions& run = {});

[[nodiscard]] AuditResult audit(const RecordOptions& record, const AuditOptions& options = {},
                                const RunOptions& run = {});

}  // namespace forecheck
