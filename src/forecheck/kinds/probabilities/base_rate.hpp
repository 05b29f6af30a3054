#pragma once

#include "forecheck/core/record.hpp"
#include "forecheck/stats/knowledge/skill.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {

/// Universal inference (Wasserman, Ramdas and Balakrishnan 2020): the forecaster's likelihood over
/// that of the best constant in hindsight, of the running base rate, or of equal chances among
/// runners. If the outcomes have one of those, E is at most a martingale with mean 1, whatever the
/// forecaster does.
///
/// The likelihood is a mixture of the forecasts shrunk toward the running base rate, which survive
/// a wrong certainty, and of the forecasts recalibrated. The record has no gaps.
[[nodiscard]] BaseRateEvidence base_rate_evidence(const Record& scored,
                                                  const StepWeights& step_weights);

}  // namespace forecheck
