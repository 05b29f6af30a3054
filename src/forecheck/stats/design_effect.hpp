#pragma once

#include <optional>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Above this, rows that share a step look dependent.
inline constexpr double kLargeDesignEffect = 1.5;

/// Whether it is also more than chance explains, on that many steps: by three deviations.
[[nodiscard]] bool is_clearly_large(double design_effect, std::size_t steps);

/// How many times the variance of a sum exceeds what independent rows would give (Kish 1965):
/// the sum over steps of (sum of u)^2, over the sum of u^2, for centred u. This is the largest
/// over the classes, and over u = y - p and u = the Brier gain on the base rate.
/// Empty for a single step, where centring hides any dependence.
[[nodiscard]] std::optional<double> design_effect(const Record& scored);

/// The same for one given u, a value a row.
[[nodiscard]] std::optional<double> design_effect(const Record& scored, std::span<const double> u);

}  // namespace forecheck
