#pragma once

#include "forecheck/cli/flags.hpp"

namespace forecheck::cli {

[[nodiscard]] Command audit_command();
[[nodiscard]] Command score_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command plan_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command attack_command();
[[nodiscard]] Command replay_command();
[[nodiscard]] Command list_command();

}  // namespace forecheck::cli
