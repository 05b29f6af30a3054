#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/scores/ranked_rows.hpp"

// The sampling variance of AUC (DeLong, DeLong and Clarke-Pearson 1988), in n log n time. It
// assumes independent rows without weights. Intervals are normal approximations.

namespace forecheck {

/// With fewer of either outcome, the estimated variance is too often far too small.
inline constexpr std::size_t kFewestForDelong = 10;

struct AucEstimate {
  double value = 0;
  double variance = 0;
  std::size_t fewest = 0;  ///< The rows of the rarer outcome.

  /// Two-sided, within 0 to 1. Empty if `fewest` is under kFewestForDelong.
  [[nodiscard]] std::optional<Interval> interval(double level) const;
};

/// Empty unless both outcomes happened.
[[nodiscard]] std::optional<AucEstimate> delong_auc(const RankedRows& ranked);

struct AucDifference {
  double first = 0;
  double second = 0;
  double variance = 0;  ///< Of the difference.
  std::size_t fewest = 0;

  [[nodiscard]] double value() const { return first - second; }
  // Both are two-sided, and empty if `fewest` is under kFewestForDelong.
  [[nodiscard]] std::optional<Interval> interval(double level) const;
  [[nodiscard]] std::optional<double> p_value() const;
};

/// Two forecasts of the same outcomes, with no gaps. Empty unless both outcomes happened.
[[nodiscard]] std::optional<AucDifference> delong_difference(std::span<const double> first,
                                                             std::span<const double> second,
                                                             std::span<const Outcome> outcomes);

}  // namespace forecheck
