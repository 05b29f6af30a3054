#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

// The calibration e-process. Under the null E[y | past, p] = p, any mixture of products of bets on
// the odds is a martingale, and Ville's inequality applies. With B(g, rows) the mean of that
// product over the stakes,
//
//   E = 15/16 [B(1, all) + B(2p - 1, all) + product over bins of (1 + B(1, bin)) / 2] / 3 + Z / 16,
//
// where Z bets against the forecasts of 0 and 1. Under cautious weighting a bundle pays the
// arithmetic mean of its rows' bets, and bins that share a bundle are averaged, not multiplied.
namespace forecheck {

/// The terms of E, in order, with the first two split by the direction in which they won.
enum class Miscalibration : std::uint8_t {
  kTooLow,
  kTooHigh,
  kUnderconfident,
  kOverconfident,
  kLocal,
  kFalseCertainty
};

struct CalibrationEvidence {
  double log_e = 0;
  Miscalibration largest_term = Miscalibration::kLocal;
};

/// The rows are those of the record that the bundles are of. ln E is before their penalty.
[[nodiscard]] CalibrationEvidence calibration_evidence(const BinaryRows& rows,
                                                       const StepWeights& step_weights);

/// No less than that ln E, if each row is a bet of its own, and several times as quick to find.
[[nodiscard]] double calibration_bound(const BinaryRows& rows);

/// The same ln E after each of some rising counts of steps, in one pass.
[[nodiscard]] std::vector<double> calibration_path(const BinaryRows& rows,
                                                   const StepWeights& step_weights,
                                                   std::span<const std::size_t> steps);

}  // namespace forecheck
