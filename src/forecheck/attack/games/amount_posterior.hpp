#pragma once

#include <span>

#include "forecheck/attack/games/posterior.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck::attacking {

/// Bayes' rule on natures of amounts: each day's quantiles of their mixture, given the earlier
/// days. An outcome that every nature rules out moves no weight.
void forecast_amounts(const Pool& pool, std::span<const double> weights, Precision precision,
                      std::span<const double> outcomes, std::span<double> quantiles);

}  // namespace forecheck::attacking
