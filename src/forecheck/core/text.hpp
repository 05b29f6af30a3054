#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace forecheck {

/// NUL counts, as the padding of fixed-width fields.
[[nodiscard]] constexpr bool is_white_space(char c) noexcept {
  return static_cast<unsigned char>(c) <= ' ' && (c == ' ' || c == 0 || ('\t' <= c && c <= '\r'));
}

/// Without the white space at either end.
[[nodiscard]] inline std::string_view trimmed(std::string_view text) noexcept {
  while (!text.empty() && is_white_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_white_space(text.back())) text.remove_suffix(1);
  return text;
}

/// A user's text with its control characters spelled out, so that it cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

/// A user's text for a message: printable, in double quotes, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// A user's text as one word of a suggested shell command.
[[nodiscard]] std::string shell_word(std::string_view text);

[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// For example: "a, b and 7 more".
[[nodiscard]] std::string first_few(std::vector<std::string> parts, std::size_t most = 5);

/// The same, with each text in quotes.
[[nodiscard]] std::string quoted_list(std::vector<std::string> texts, std::size_t most = 8);

/// For example: 19,831.
[[nodiscard]] std::string with_commas(std::uint64_t count);

/// For example: "1 row" and "19,831 rows".
[[nodiscard]] std::string count_of(std::uint64_t count, std::string_view noun);

/// For example: "12%", and "under 1%".
[[nodiscard]] std::string share_in_words(double share);

}  // namespace forecheck
