#pragma once

#include <cstdio>
#include <string_view>

#include "forecheck/core/progress.hpp"

namespace forecheck::cli {

/// Draws a progress line on standard error if that is a terminal, once a job has run long enough
/// for a person to wonder. Ctrl-C erases the line and ends the process.
[[nodiscard]] Progress terminal_progress();

/// Whether a stream is a terminal that shows colour, and NO_COLOR does not forbid it.
[[nodiscard]] bool takes_colour(std::FILE* stream);

/// To standard output. Throws InputError if it cannot all be written.
void print_result(std::string_view text);

/// To standard error, as it is.
void print_aside(std::string_view text);

/// To standard error, wrapped under a label such as "warning".
void print_warning(std::string_view label, std::string_view message);

void print_error(std::string_view message);

}  // namespace forecheck::cli
