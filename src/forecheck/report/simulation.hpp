#pragma once

#include <string>
#include <vector>

#include "forecheck/game/simulation_result.hpp"

namespace forecheck {

/// The answer comes first. Warnings are left out: they belong on standard error.
[[nodiscard]] std::string to_text(const SimulationResult& result);

[[nodiscard]] std::string to_json(const SimulationResult& result);

struct Question {
  std::string asked;
  std::string answer;
};

/// What that text says, without layout.
struct SimulationWords {
  std::string passed;
  std::vector<std::string> remarks;
  std::vector<Question> questions;
  std::vector<std::string> notes;
};

[[nodiscard]] SimulationWords words_of(const SimulationResult& result);

/// As a percentage. Only an exact 0 or 1 reads as 0% or 100%.
[[nodiscard]] std::string share_text(double share);

}  // namespace forecheck
