#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/stats/scores/ranked_rows.hpp"

namespace forecheck {

/// A range of forecasts that the isotonic fit maps to one frequency.
struct IsotonicBlock {
  double lowest;
  double highest;
  double events;
  double rows;

  [[nodiscard]] double frequency() const noexcept { return events / rows; }
};

/// The CORP decomposition, brier = mcb - dsc + unc (Dimitriadis, Gneiting and Jordan 2021), and
/// the AUC, which needs the same pass.
struct Corp {
  double mcb = 0;  ///< Miscalibration: what recalibrating in hindsight would save.
  double dsc = 0;  ///< Discrimination: what the recalibrated forecast gains on the base rate.
  double unc = 0;  ///< Uncertainty: the Brier score of the base rate.
  /// The chance that an event was forecast above a non-event, ties counting half (Bamber 1975).
  /// Empty unless both happened.
  std::optional<double> auc;
  double base_rate = 0;
  double mean_forecast = 0;
  std::vector<IsotonicBlock> curve;
};

/// There must be at least one row.
[[nodiscard]] Corp corp(const RankedRows& ranked);

struct BandPoint {
  double forecast;
  double rows;
  double lower;
  double upper;
  double events = 0;  ///< Of `rows`, those on which the event happened.
};

/// Where the reliability curve would lie, at each point 90% of the time, if the forecasts were
/// the truth and rows independent (Dimitriadis, Gneiting and Jordan 2021). It redraws the
/// outcomes 200 times and refits. A point is a distinct forecast or, if there are over 1,000 of
/// those, a quantile cell. The rows must be unweighted.
[[nodiscard]] std::vector<BandPoint> consistency_band(const RankedRows& ranked, std::uint64_t seed);

// Two of the three diagrams of Dimitriadis, Gneiting, Jordan and Vogel (2024), "Evaluating
// probabilistic classifiers: the triptych". The third is the isotonic fit itself.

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
