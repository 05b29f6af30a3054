#pragma once

#include "forecheck/core/record.hpp"
#include "forecheck/stats/interval.hpp"
#include "forecheck/stats/knowledge/knowledge_test.hpp"

namespace forecheck {

// The parts of the knowledge test, computed straight from their definitions with stored rows and
// the EM algorithm. They share no code with the library.

/// The numerator, were it all given to the forecasts as they are and shrunk.
[[nodiscard]] double plain_shrunk_likelihood(const Record& record);
/// Bounds on the log-likelihood of the best blend.
[[nodiscard]] Interval plain_blend_fit(const Record& record, Rung rung);

/// Whether the library's headline passes a binary record, of one row a step, after any of its
/// rows. It skips the looks at which some known rival already keeps ln E short of the threshold.
[[nodiscard]] bool ever_passes(const Record& record);

}  // namespace forecheck
