#pragma once

#include <charconv>
#include <cstdint>
#include <functional>
#include <optional>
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

/// Removes the first line, however it ends, and returns it without that end.
[[nodiscard]] std::string_view next_line(std::string_view& text);

/// Empty unless the whole text is one number of that type.
template <class Number>
[[nodiscard]] std::optional<Number> number_spelled_by(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

/// A user's text with its control characters spelled out, so that it cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

inline constexpr std::string_view kLeftToRightMark = "\xe2\x80\x8e";
/// With that invisible mark after each name that runs right to left, which would otherwise carry
/// the figures and names that follow it along.
[[nodiscard]] std::string kept_in_order(std::string_view text);

/// The same, but cut short with "..." if it has more than so many bytes.
[[nodiscard]] std::string printable_start(std::string_view text, std::size_t most_bytes);

/// A user's text for a message: printable, in double quotes, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

/// A user's text as one word of a suggested shell command.
[[nodiscard]] std::string shell_word(std::string_view text);

[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The name of each item, as in "a, b, c".
[[nodiscard]] std::string join_names(const auto& items, const auto& name_of) {
  std::string names;
  for (const auto& item : items)
    names.append(names.empty() ? "" : ", ") += std::invoke(name_of, item);
  return names;
}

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
