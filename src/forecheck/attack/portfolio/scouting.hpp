#pragma once

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/portfolio/candidates.hpp"

namespace forecheck::attacking {

/// Fills in what a few hundred training games show of the pool and the check. The check is only
/// ever asked to judge, so a function is attacked as hard as a rule.
void scout(const Arena& arena, Briefing& briefing);

}  // namespace forecheck::attacking
