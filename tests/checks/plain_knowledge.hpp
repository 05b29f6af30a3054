#pragma once

#include "forecheck/core/record.hpp"
#include "forecheck/stats/interval.hpp"
#include "forecheck/stats/knowledge/knowledge_test.hpp"

namespace forecheck {

/// Bounds on the knowledge test's exact ln E, computed straight from its definition with stored
/// rows and the EM algorithm. It shares no code with the library.
[[nodiscard]] Interval plain_log_e(const Record& record, Rung rung);

/// Whether the library's headline passes a binary record, of one row a step, after any of its
/// rows. It skips the looks at which some known rival already keeps ln E short of the threshold.
[[nodiscard]] bool ever_passes(const Record& record);

}  // namespace forecheck
