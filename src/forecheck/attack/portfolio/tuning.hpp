#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/portfolio/candidates.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck::attacking {

/// The best cheat of each name, and first of all the one that seems to reach `bar` on the most
/// natures, counting chiefly those where the truth does. Its games grow with the certificate's
/// `trials`, and are none of those.
[[nodiscard]] std::vector<Recipe> tune(const Arena& arena, Briefing briefing, double bar,
                                       std::uint64_t trials, const Progress& progress = {});

}  // namespace forecheck::attacking
