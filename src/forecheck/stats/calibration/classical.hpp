#pragma once

#include <optional>

#include "forecheck/stats/scores/ranked_rows.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

// The classical calibration diagnostics. Their p-values are approximate, hold for a single look,
// and assume independent rows. Each is empty when a denominator is zero. v is p(1 - p).

namespace forecheck {

/// The sum of v below which a normal approximation is not trusted.
inline constexpr double kLeastVariance = 5;

struct ClassicalTest {
  double statistic;
  double p_value;
};

/// Expected calibration error on ten equal bins (Naeini et al. 2015). Biased upward.
[[nodiscard]] std::optional<double> calibration_error(const BinaryRows& rows);

/// The tests that need no sort.
struct ResidualTests {
  /// Spiegelhalter (1986): Z, two-sided.
  std::optional<ClassicalTest> spiegelhalter;
  /// The sum of v, which says how good the normal approximations are.
  double variance = 0;
};

[[nodiscard]] ResidualTests residual_tests(const BinaryRows& rows);

struct RankTests {
  /// Hosmer and Lemeshow (1980), on up to ten equal-count groups with ties together, merged until
  /// each has kLeastVariance. With G groups it has G degrees of freedom, not G - 2: nothing was
  /// fitted to these outcomes.
  std::optional<ClassicalTest> hosmer_lemeshow;
  /// The range, and the largest magnitude, of the residuals cumulated in order of forecast
  /// (Arrieta-Ibarra et al. 2022).
  std::optional<ClassicalTest> kuiper;
  std::optional<ClassicalTest> ks;
};

[[nodiscard]] RankTests rank_tests(const RankedRows& ranked);

}  // namespace forecheck
