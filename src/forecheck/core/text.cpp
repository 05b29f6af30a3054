#include "forecheck/core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "forecheck/core/names.hpp"

namespace forecheck {

namespace {

bool needs_escaping(char32_t code) {
  const auto within = [code](char32_t low, char32_t high) { return low <= code && code <= high; };
  const bool is_c1_control = within(0x80, 0x9f);
  // Unicode's Bidi_Control characters, which reorder what follows, and its two line separators.
  const bool moves_text =
      code == 0x61c || within(0x200e, 0x200f) || within(0x2028, 0x202e) || within(0x2066, 0x2069);
  return is_c1_control || moves_text || code == U'⟦' || code == U'⟧';  // Those mark options.
}

/// The UTF-8 character of two or three bytes that the text starts with, or else 0.
char32_t leading_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const std::size_t size = lead < 0xe0 ? 2 : 3;
  if (lead < 0xc2 || lead > 0xef || text.size() < size) return 0;
  char32_t code = lead & (size == 2 ? 0x1fU : 0x0fU);
  for (const char c : text.substr(1, size - 1)) {
    if ((static_cast<unsigned char>(c) & 0xc0U) != 0x80) return 0;
    code = code << 6U | (static_cast<unsigned char>(c) & 0x3fU);
  }
  return size == 3 && code < 0x800 ? 0 : code;
}

/// Hebrew, Arabic and their neighbours, with their presentation forms.
bool is_right_to_left(std::string_view text) {
  const char32_t code = text.empty() ? 0 : leading_character(text);
  return (0x590 <= code && code <= 0x8ff) || (0xfb1d <= code && code <= 0xfdff) ||
         (0xfe70 <= code && code <= 0xfefc);
}

}  // namespace

std::string_view next_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte < 0x20 || byte == 0x7f) {
      out += fmt::format("\\x{:02x}", byte);
    } else if (const char32_t code = leading_character(text.substr(i)); needs_escaping(code)) {
      out += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
      i += code < 0x800 ? 1 : 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string kept_in_order(std::string_view text) {
  std::string out;
  bool is_in_name = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const std::string_view rest = text.substr(i);
    const bool goes_on =
        is_right_to_left(rest) || (rest.starts_with(' ') && is_right_to_left(rest.substr(1)));
    const bool is_break =
        rest.empty() || std::string_view(" ,;:()[]\"'\n").find(rest[0]) != std::string_view::npos;
    if (is_in_name && is_break && !goes_on) out += kLeftToRightMark;
    is_in_name = is_right_to_left(rest) || (is_in_name && (goes_on || !is_break));
    out += rest.substr(0, 1);
  }
  return out;
}

std::string printable_start(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return printable(text);
  std::size_t cut = most_bytes;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xc0U) == 0x80) --cut;
  return printable(text.substr(0, cut)) + "...";
}

std::string in_quotes(std::string_view text) { return '"' + printable_start(text, 60) + '"'; }

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           std::string_view("_-+=.,/:%@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string out = "'";
  for (const char c : printable(text)) out += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return out + "'";
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string first_few(std::vector<std::string> parts, std::size_t most) {
  if (parts.size() <= most) return join(parts, ", ");
  const std::size_t more = parts.size() - most;
  parts.resize(most);
  return join(parts, ", ") + " and " + with_commas(more) + " more";
}

std::string quoted_list(std::vector<std::string> texts, std::size_t most) {
  return names_in_quotes(std::move(texts), most);
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string share_in_words(double share) {
  const long percent = std::lround(100 * share);
  if (percent == 100 && share < 1) return "over 99%";
  return percent == 0 && share > 0 ? "under 1%" : fmt::format("{}%", percent);
}

}  // namespace forecheck
