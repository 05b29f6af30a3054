#pragma once

#include <string_view>

#include "forecheck/core/progress.hpp"

namespace forecheck::cli {

/// Draws a progress line on standard error if that is a terminal, once a job has run long enough
/// for a person to wonder. Ctrl-C erases the line and ends the process.
[[nodiscard]] Progress terminal_progress();

/// To standard output. Throws InputError if it cannot all be written.
void print_result(std::string_view text);

/// To standard error, as it is.
void print_aside(std::string_view text);

void print_error(std::string_view message);

}  // namespace forecheck::cli
