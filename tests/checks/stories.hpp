#pragma once

#include <functional>
#include <ostream>
#include <vector>

#include "ignorance.hpp"

// Simulated forecasters that the test of knowledge has to get right.
namespace forecheck {

struct Story {
  const char* name;
  std::function<Simulation(RandomStream&)> tell;
  double power = 0;  ///< How often it is to be shown to know something.
};

inline std::ostream& operator<<(std::ostream& out, const Story& story) { return out << story.name; }

[[nodiscard]] std::vector<Story> ignorant_patterns();
[[nodiscard]] std::vector<Story> experts();

}  // namespace forecheck
