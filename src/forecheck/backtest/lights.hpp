#pragma once

#include <optional>
#include <span>

#include "forecheck/backtest/result.hpp"

namespace forecheck {

/// Traffic lights go by Jeffreys' p-value or, with a correlation, by Vasicek's. A count with no
/// default is always green.
struct Lights {
  double level;
  std::optional<double> correlation;
  double cohorts_a_year = 1;

  /// The correlation that is allowed between one cohort's shock and the next.
  [[nodiscard]] double persistence() const;
  [[nodiscard]] Light of(const DefaultCount& count) const;
  /// Fills in a row's tests and its light from its count.
  /// A total over cohorts has the count of each in `parts`, with no rows where it has none.
  void judge(GradeRow& row, std::span<const DefaultCount> parts = {}) const;
  /// The chance of this light or a worse one, if the PD is right.
  [[nodiscard]] double chance_of(Light light, DefaultCount count) const;
  /// About the least PD, from `least` on, at which the count would be green.
  [[nodiscard]] double green_pd(DefaultCount count, double least) const;
};

}  // namespace forecheck
