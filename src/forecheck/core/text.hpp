#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck {

/// A user's text with its control characters spelled out, so that it cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// A user's text for a message: printable, in double quotes, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// A user's text as one word of a suggested shell command.
[[nodiscard]] std::string shell_word(std::string_view text);

[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// For example: 19,831.
[[nodiscard]] std::string with_commas(std::uint64_t count);

/// For example: "1 row" and "19,831 rows".
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view noun);

}  // namespace forecheck
