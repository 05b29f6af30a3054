#pragma once

#include <span>
#include <vector>

#include "forecheck/stats/scores/consistency_band.hpp"
#include "forecheck/stats/scores/isotonic.hpp"

// Two of the three diagrams of Dimitriadis, Gneiting, Jordan and Vogel (2024), "Evaluating
// probabilistic classifiers: the triptych". The third is the isotonic fit itself.

namespace forecheck {

/// What acting on every forecast of `threshold` or more would do.
struct RocPoint {
  double threshold;
  double false_alarm_rate;
  double hit_rate;
};

/// The corners of the concave ROC curve, which is that of the recalibrated forecasts, from (0, 0)
/// to (1, 1). The first threshold is infinite. Empty unless both outcomes happened.
[[nodiscard]] std::vector<RocPoint> roc_curve(std::span<const IsotonicBlock> fit);

/// The mean elementary score (Ehm et al. 2016): a false alarm costs 2 x threshold, and a miss
/// 2 x (1 - threshold). Its integral over the thresholds is the Brier score.
[[nodiscard]] double elementary_score(std::span<const BandPoint> cells, double threshold);

}  // namespace forecheck
