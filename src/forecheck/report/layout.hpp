#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace forecheck {

/// Breaks text at spaces into lines that fit a terminal, after `first` on the first line and as
/// many spaces on the rest. Line breaks in the text are kept, and a line that starts with a space
/// is a command to copy, so it is never broken.
[[nodiscard]] std::string wrapped(std::string_view text, std::string_view first = "");

/// How many columns of a terminal the text takes.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// In a terminal's style, such as "1;31" for bold red. An empty one changes nothing.
[[nodiscard]] std::string styled(std::string_view text, std::string_view style);

}  // namespace forecheck
