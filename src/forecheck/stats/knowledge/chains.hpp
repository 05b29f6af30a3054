#pragma once

#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/rival.hpp"

namespace forecheck {

/// Whether the rows, or each series' rows, come one after another but for a few.
[[nodiscard]] bool forms_chains(const Contested& rows);

/// The best Markov chain with up to 256 contexts, each series going by its own last known outcomes.
///
/// A chain with few rows for its parameters memorises them, and would hide any real forecaster. So
/// one counts in full only if it is of first order, with ten rows a parameter. Any other pays 1 for
/// each parameter or, if it beats `bar` by more than luck explains, the least that luck gave it.
[[nodiscard]] RivalFit fit_chains(const Contested& rows, double bar);

}  // namespace forecheck
