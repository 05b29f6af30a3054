#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/script/answer.hpp"

namespace forecheck {
namespace script {

/// Returns what is wrong with a line that a program answered, or nothing.
[[nodiscard]] std::string read_answer(std::string_view line, std::size_t classes, Answer& answer);

}  // namespace script

/// A forecaster that is any program, speaking JSON lines: see docs/scripts.md. Each instance runs
/// the command when its first game starts, and ends it when destroyed. A program that hangs, dies
/// or talks nonsense is ended at once, and InputError is thrown.
[[nodiscard]] Factory<Forecaster> exec_forecaster(std::string command, double timeout_seconds);

}  // namespace forecheck
