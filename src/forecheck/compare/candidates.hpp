#pragma once

#include "forecheck/compare/result.hpp"

namespace forecheck {

/// Sets each contestant's candidacy, in a contest that has all its pairs and their verdicts.
///
/// Whoever is beaten is ruled out, and for a final look so is whoever is behind. Of the rest, one
/// is left out if it forecast less than half as many events as the second most complete, or met
/// nobody.
void find_best_set(Contest& contest, bool final);

/// Makes each range of ranks agree with the verdicts and the best set. The ranges come from a model
/// of all the scores, so they could otherwise claim more than the pairs do, or less.
void reconcile_rank_ranges(Contest& contest);

}  // namespace forecheck
