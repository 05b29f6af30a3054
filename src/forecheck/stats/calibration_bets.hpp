#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "forecheck/stats/bundles.hpp"
#include "forecheck/stats/scored_rows.hpp"

// The calibration e-process. Under the null E[y | past, p] = p, a bet that the true odds are theta
// times the forecast's pays theta^y / (1 - p + theta p), which has mean 1. So any mixture of
// products of such bets is a martingale, and Ville's inequality applies. With B(g, rows) the mean
// of that product over the stakes ln theta = +-4 g / 2^j,
//
//   E = 15/16 [B(1, all) + B(2p - 1, all) + product over bins of (1 + B(1, bin)) / 2] / 3 + Z / 16,
//
// where Z bets against the forecasts of 0 and 1. Under cautious weighting a bundle pays the
// arithmetic mean of its rows' bets, and bins that share a bundle are averaged, not multiplied.
namespace forecheck {

inline constexpr std::size_t kCalibrationStakes = 18;

/// theta for each stake on bias, then for each on confidence, then 1s to fill a vector. Even
/// stakes raise the odds where g is positive.
struct alignas(64) OddsRatios : std::array<double, 40> {};

/// g = 2p - 1 is rounded to a multiple of 1/32, so that these can be looked up.
[[nodiscard]] const OddsRatios& odds_ratios_at(double p) noexcept;

/// Bins are cut at these, at 1/2, and at their mirror images.
inline constexpr std::array kOddsCuts = {0.001, 0.01, 0.03, 0.1, 0.2, 0.35};
inline constexpr std::size_t kOddsBins = 2 * (kOddsCuts.size() + 1);

[[nodiscard]] inline std::size_t odds_bin_of(double p) noexcept {
  constexpr double kTie = 5e-13;
  std::size_t from_end = 0;
  for (const double cut : kOddsCuts) from_end += std::min(p, 1 - p) + kTie >= cut ? 1 : 0;
  return p + kTie < 0.5 ? from_end : kOddsBins - 1 - from_end;
}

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
                                                       const Bundles& bundles);

}  // namespace forecheck
