#pragma once

#include "forecheck/api/audit.hpp"
#include "forecheck/audit/compare/options.hpp"
#include "forecheck/audit/compare/result.hpp"

namespace forecheck {

/// Throws InputError on bad input or options, and Cancelled when asked to stop.
[[nodiscard]] CompareResult compare(const RecordOptions& record, const CompareOptions& options = {},
                                    const RunOptions& run = {});

}  // namespace forecheck
