#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/audit/compare/result.hpp"

namespace forecheck {

/// Brier losses, summed over the rows that two forecasters share.
struct SharedLosses {
  double first = 0;
  double second = 0;
  double base_rate = 0;
};

/// Sets each contestant's charged Brier score. The events that it skipped are charged at the worst
/// total that any rival, or the base rate, had on them; where that rival skipped one too, the base
/// rate stands in. So dropping its hard questions never lifts a forecaster above its former self.
///
/// `own` has each contestant's losses, paired with itself, and `shared` each of the pairs'.
void charge_for_skipping(Contest& contest, std::span<const SharedLosses> own,
                         std::span<const SharedLosses> shared, double base_rate_loss);

/// By charged Brier score, except that whoever is shown to beat another is lifted above it. Among
/// equals, more rows come first.
[[nodiscard]] std::vector<std::size_t> ranking_of(std::span<const Contestant> contestants);

}  // namespace forecheck
