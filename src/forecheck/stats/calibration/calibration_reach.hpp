#pragma once

#include "forecheck/stats/rounds/step_weights.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// About the ln E that the bets on bias would be expected to reach, if the true odds were 4 times
/// the forecasts' or a quarter of them, whichever is easier to see. It reads no outcome, and may
/// stop at any value above `enough`.
[[nodiscard]] double calibration_reach(const BinaryRows& rows, const StepWeights& step_weights,
                                       double enough);

}  // namespace forecheck
