#pragma once

#include <string>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"

namespace forecheck {

/// A forecaster that is any program, speaking JSON lines: see docs/scripts.md. Each instance runs
/// the command when its first game starts, and ends it when destroyed. A program that hangs, dies
/// or talks nonsense is ended at once, and InputError is thrown.
[[nodiscard]] Factory<Forecaster> exec_forecaster(std::string command, double timeout_seconds);

}  // namespace forecheck
