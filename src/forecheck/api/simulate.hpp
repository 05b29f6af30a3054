#pragma once

#include "forecheck/api/audit.hpp"
#include "forecheck/game/simulation_result.hpp"
#include "forecheck/options/games.hpp"

namespace forecheck {

/// Throws InputError on bad options or a faulty script, and Cancelled when asked to stop.
[[nodiscard]] SimulationResult simulate(const SimulateOptions& options, const RunOptions& run = {});

}  // namespace forecheck
