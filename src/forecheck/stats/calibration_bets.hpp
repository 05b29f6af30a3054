#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "forecheck/stats/log_sums.hpp"
#include "forecheck/stats/scored_rows.hpp"

// The calibration e-process. Under the null E[y | past, p] = p, each bet 1 + lambda g (y - p) has
// mean 1, so any mixture of their products is a martingale and Ville's inequality applies. With
// B(g, rows) the mean over the stakes lambda of such a product,
//
//   E = [B(1, all) + B(2p - 1, all) + product over bins of (1 + B(1, bin)) / 2] / 3.

namespace forecheck {

inline constexpr std::size_t kCalibrationStakes = 16;

/// lambda = +-0.99 / 2^j, for j = 0, ..., 7.
inline constexpr auto kCalibrationBets = [] {
  std::array<Factor, kCalibrationStakes> bets{};
  double stake = 0.99;
  for (std::size_t j = 0; j < bets.size(); j += 2, stake /= 2) {
    bets[j] = {1, stake};
    bets[j + 1] = {1, -stake};
  }
  return bets;
}();

/// The three terms of E, in order, each split by the direction in which it won.
enum class Miscalibration : std::uint8_t {
  kTooLow,
  kTooHigh,
  kUnderconfident,
  kOverconfident,
  kLocal
};

struct CalibrationEvidence {
  double log_e = 0;
  Miscalibration largest_term = Miscalibration::kLocal;
};

/// The weights, if any, are cautious weights.
[[nodiscard]] CalibrationEvidence calibration_evidence(const BinaryRows& rows);

}  // namespace forecheck
