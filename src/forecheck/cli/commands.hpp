#pragma once

#include <vector>

#include "forecheck/audit/options.hpp"
#include "forecheck/cli/flags.hpp"

namespace forecheck::cli {

[[nodiscard]] std::vector<Flag> audit_flags(AuditOptions& options);

[[nodiscard]] Command audit_command();
[[nodiscard]] Command score_command();
[[nodiscard]] Command compare_command();
[[nodiscard]] Command plan_command();
[[nodiscard]] Command simulate_command();
[[nodiscard]] Command attack_command();
[[nodiscard]] Command replay_command();
[[nodiscard]] Command list_command();
[[nodiscard]] Command challenge_command();
[[nodiscard]] Command reproduce_command();

}  // namespace forecheck::cli
