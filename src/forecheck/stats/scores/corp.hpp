#pragma once

#include <optional>
#include <vector>

#include "forecheck/stats/scores/isotonic.hpp"
#include "forecheck/stats/scores/ranked_rows.hpp"

namespace forecheck {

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

}  // namespace forecheck
