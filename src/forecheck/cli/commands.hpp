#pragma once

#include "forecheck/cli/flags.hpp"

namespace forecheck::cli {

[[nodiscard]] Command audit_command();
[[nodiscard]] Command score_command();

}  // namespace forecheck::cli
