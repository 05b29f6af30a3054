#pragma once

#include "forecheck/audit/compare/umpire.hpp"

namespace forecheck {

/// Sets each contestant's candidacy, in a contest that has all its pairs and their verdicts.
///
/// Wins on different overlaps can run in a circle, so only events that every candidate forecast are
/// used. Candidates are admitted by coverage, most first, and never by their scores: one is left
/// out if the shared events would fall below half of those of the second most complete.
///
/// `sheet` is needed only for a final look, or if someone skipped an event.
void find_best_set(Contest& contest, const Umpire& umpire, const ScoreSheet& sheet,
                   const CompareOptions& options);

}  // namespace forecheck
