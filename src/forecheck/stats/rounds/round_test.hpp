#pragma once

#include <limits>
#include <optional>
#include <span>

#include "forecheck/stats/rounds/rounds.hpp"

// One test for every claim that gives each row a gain, whose mean is at most 0 if the claim is
// false. It goes by the sums of rounds, so the rows of a round may depend on each other in any way.
// Its error rates are measured, in tests/stats/rounds_test.cpp, and not proved.
namespace forecheck {

inline constexpr double kNoEvidence = -std::numeric_limits<double>::infinity();

/// What the rows of one round add to a claim.
struct RoundSum {
  double rows = 0;
  double gain = 0;
  double worst = 0;           ///< The most that they could have lost.
  double least_variance = 0;  ///< What the gain's would be, at least, if the claim were false.
};

struct RoundTest {
  double rows = 0;
  double total = 0;          ///< With the largest gain cut to the second largest.
  double variance = 0;       ///< Of the total.
  double firm_variance = 0;  ///< The same, with a higher floor from the slowest cosines.
  double degrees = 0;
  double units = 0;     ///< The rounds over the lead.
  double bad_luck = 0;  ///< What one more unit could lose.

  /// False if the gains never vary, and then only the firm test has a meaning.
  [[nodiscard]] bool varies() const noexcept;

  // The usual test: Student's t, for one look. A rare loss that has yet to come fools it.
  [[nodiscard]] double t() const noexcept;
  [[nodiscard]] double p_value() const;  ///< One-sided.
  [[nodiscard]] double usual_log_e() const;
  /// The lower end of the two-sided interval for a row's mean gain.
  [[nodiscard]] double least_mean(double level) const;

  /// The firm test: the same after one more unit, as bad as it could be.
  [[nodiscard]] double firm_t() const noexcept;
  [[nodiscard]] double firm_log_e() const;
};

/// Sums without rows are left out. Empty if there are too few rounds, or if a few of them hold
/// most of the rows that have anything at stake.
[[nodiscard]] std::optional<RoundTest> test_rounds(std::span<const RoundSum> sums,
                                                   const RoundLayout& layout);

/// The firm test's ln E, for a search among many claims: one that is far from 20 may get none.
[[nodiscard]] double firm_log_e_if_large(std::span<const RoundSum> sums, const RoundLayout& layout);

/// The variance of the total gain, if the sums are independent. It needs two that have rows.
[[nodiscard]] double plain_variance(std::span<const RoundSum> sums);

}  // namespace forecheck
