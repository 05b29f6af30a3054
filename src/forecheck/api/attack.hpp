#pragma once

#include "forecheck/api/audit.hpp"
#include "forecheck/attack/replay.hpp"
#include "forecheck/attack/result.hpp"
#include "forecheck/options/games.hpp"

// Both throw InputError on bad input or options, and Cancelled when asked to stop.

namespace forecheck {

/// Builds a forecaster with no knowledge to pass a check, and saves it if `options.out` is set.
[[nodiscard]] AttackResult attack(const AttackOptions& options, const RunOptions& run = {});

/// Runs a saved cheater on the outcomes of a real record.
[[nodiscard]] ReplayResult replay(const ReplayOptions& options, const RecordOptions& record,
                                  const RunOptions& run = {});

}  // namespace forecheck
