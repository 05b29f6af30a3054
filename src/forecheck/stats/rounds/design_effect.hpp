#pragma once

#include <optional>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Whether rows that share a step look dependent: the design effect is above 1.5, and by three
/// deviations more than chance explains on that many steps.
[[nodiscard]] bool is_clearly_large(double design_effect, std::size_t steps);

/// The variance of the sum of u that the sums of steps show, over what independent rows would give
/// (Kish 1965). Empty for a single step, where centring hides any dependence.
[[nodiscard]] std::optional<double> design_effect(const Record& scored, std::span<const double> u);

/// The largest over the classes, and over u = y - p and u = the Brier gain on the base rate.
[[nodiscard]] std::optional<double> design_effect(const Record& scored);

}  // namespace forecheck
