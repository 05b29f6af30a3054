#pragma once

#include <cstddef>
#include <optional>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

// The calibration bets, started afresh at every step k with the prior weight
// 1 / ln(k + e - 1) - 1 / ln(k + e). Those weights sum to 1, so E is a martingale, and keeps its
// level however often it is looked at. One pass is enough: R <- (R + weight) x payoff, as in
// Shiryaev (1963) and Roberts (1966). A third of E is on bias, a third on confidence, and a third
// is shared by the bins. Where steps overlap, Holder's inequality covers the mixture too.
namespace forecheck {

/// Which of the bets won most.
struct Lean {
  static constexpr std::size_t kBias = kOddsBins;
  static constexpr std::size_t kConfidence = kOddsBins + 1;

  std::size_t on = kBias;  ///< A bin, or one of the two above.
  bool raises = true;
};

struct StabilityEvidence {
  double log_e = 0;
  Lean lean = {};
};

/// The rows are those of the record that the bundles are of. ln E is before their penalty.
[[nodiscard]] StabilityEvidence stability_evidence(const BinaryRows& rows,
                                                   const StepWeights& step_weights);

/// The likeliest count of steps before the forecasts began to err that way. It has no prior, and
/// counts rows in full: it is an estimate, and claims no level. Empty unless a change explains the
/// errors clearly better than a fault that was there from the start.
[[nodiscard]] std::optional<std::size_t> steps_before_change(const BinaryRows& rows,
                                                             const StepWeights& step_weights,
                                                             Lean lean);

}  // namespace forecheck
