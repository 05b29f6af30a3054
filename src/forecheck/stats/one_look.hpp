#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "forecheck/stats/classical.hpp"

// Deciding by the Diebold-Mariano statistic, once. Its size was measured on normal and skewed
// shocks that last for the whole lead (tests/stats/one_look_test.cpp), and these limits keep it
// under twice the level.
namespace forecheck {

[[nodiscard]] inline std::size_t fewest_steps_for_one_look(std::size_t lead) noexcept {
  return std::max<std::size_t>(10, 7 * lead);
}

/// The test's two-sided p-value, doubled below 25 steps for each step of lead. It is 1 if the steps
/// are too few, or the test is undefined.
[[nodiscard]] inline double one_look_p_value(const std::optional<ClassicalTest>& test,
                                             std::size_t steps, std::size_t lead) {
  constexpr std::size_t kAmpleSteps = 25;
  if (!test || steps < fewest_steps_for_one_look(lead)) return 1;
  return std::min(1.0, test->p_value * (steps < kAmpleSteps * lead ? 2 : 1));
}

}  // namespace forecheck
