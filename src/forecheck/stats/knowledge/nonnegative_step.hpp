#pragma once

#include <span>
#include <vector>

namespace forecheck {

/// Minimises d'Hd / 2 - slope . d over points v = start + d with v >= 0, and returns v. `hessian`
/// is a full positive definite matrix, and start >= 0. An active-set method, after Lawson and
/// Hanson (1974).
[[nodiscard]] std::vector<double> nonnegative_step(std::span<const double> hessian,
                                                   std::span<const double> slope,
                                                   std::span<const double> start);

}  // namespace forecheck
