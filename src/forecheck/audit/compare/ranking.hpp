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
/// rate stands in. So skipping an event never earns more than saying the base rate would have.
///
/// `own` has each contestant's losses, paired with itself, and `shared` each of the pairs'.
void charge_for_skipping(Contest& contest, std::span<const SharedLosses> own,
                         std::span<const SharedLosses> shared, double base_rate_loss);

/// Sets each contestant's relative skill, as forecast hubs define it (Cramer et al. 2022): the
/// geometric mean, over all who share a row with it and itself, of its loss over theirs on those
/// rows. It is divided by the baseline's, if there is one, and is left empty if a loss is 0.
void set_relative_skill(Contest& contest, std::span<const SharedLosses> shared,
                        std::optional<std::size_t> baseline);

/// By charged Brier score; among equals, more rows come first. Whoever is shown to beat another on
/// all of that one's events is lifted above it. A win on fewer could have been picked.
[[nodiscard]] std::vector<std::size_t> ranking_of(const Contest& contest);

}  // namespace forecheck
