#include "forecheck/core/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

namespace forecheck {

std::string printable(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte < 0x20 || byte == 0x7f) {
      out += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xc2 && 0x80 <= next && next <= 0x9f) {  // The C1 controls, in UTF-8.
      out += fmt::format("\\u{:04x}", next);
      ++i;
    } else if (text.substr(i).starts_with("⟦") || text.substr(i).starts_with("⟧")) {
      out += text[i + 2] == '\xa6' ? "\\u27e6" : "\\u27e7";  // These mark options.
      i += 2;
    } else {
      out += text[i];
    }
  }
  return out;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  if (text.size() <= kLongest) return '"' + printable(text) + '"';
  std::size_t cut = kLongest;
  while (cut > 0 && (static_cast<unsigned char>(text[cut]) & 0xc0U) == 0x80) --cut;
  return '"' + printable(text.substr(0, cut)) + "...\"";
}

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
  std::ranges::transform(texts, texts.begin(), in_quotes);
  return first_few(std::move(texts), most);
}

std::string with_commas(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string count_of(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

}  // namespace forecheck
