#pragma once

#include <cstddef>
#include <span>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// What betting on one event would have returned.
struct Returns {
  std::size_t bets = 0;  ///< The outcomes that the forecast thought likelier than their odds imply.
  double flat_profit = 0;  ///< From staking 1 on each of those.
  /// What a bankroll was multiplied by, under the stakes that the forecast thought best for its
  /// growth (Kelly 1956).
  double kelly_factor = 1;
};

/// `odds` are decimal, one for each class, and NaN where none were offered.
[[nodiscard]] Returns returns_of(std::span<const double> forecast, std::span<const double> odds,
                                 Outcome outcome);

}  // namespace forecheck
