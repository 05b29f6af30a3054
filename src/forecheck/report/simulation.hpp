#pragma once

#include <string>

#include "forecheck/game/simulation_result.hpp"

namespace forecheck {

/// The answer comes first. Warnings are left out: they belong on standard error.
[[nodiscard]] std::string to_text(const SimulationResult& result);

[[nodiscard]] std::string to_json(const SimulationResult& result);

}  // namespace forecheck
