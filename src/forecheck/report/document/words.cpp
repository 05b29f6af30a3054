#include "forecheck/report/document/words.hpp"

#include <algorithm>

#include "forecheck/core/text.hpp"

namespace forecheck::report {
namespace {

constexpr char kOpensText = '\x01';
constexpr char kOpensPage = '\x02';
constexpr char kCloses = '\x03';

}  // namespace

std::string text_only(std::string_view words) { return kOpensText + std::string(words) + kCloses; }

std::string page_only(std::string_view words) { return kOpensPage + std::string(words) + kCloses; }

std::string either(std::string_view in_text, std::string_view on_page) {
  return text_only(in_text) + page_only(on_page);
}

std::string Audience::reads(std::string_view words, std::size_t most_bytes) const {
  // Most of a long table's cells are figures, which need none of the work below.
  const auto is_plain = [](char c) { return ' ' <= c && c <= '~'; };
  if (std::ranges::all_of(words, is_plain)) return shortened(words, most_bytes);
  std::string seen;
  int hidden = 0;  // How deep in words for the other medium.
  for (const char c : words) {
    if (c == kOpensText || c == kOpensPage) {
      if (hidden > 0 || !sees(c == kOpensText ? Medium::kText : Medium::kPage)) ++hidden;
    } else if (c == kCloses) {
      if (hidden > 0) --hidden;
    } else if (hidden == 0) {
      seen += c;
    }
  }
  return shortened(spelled(seen, caller), most_bytes);
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string(text);
  const auto is_inside_character = [text](std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80;
  };
  constexpr std::string_view kEllipsis = "…";
  std::size_t head = (most_bytes - kEllipsis.size()) / 2;
  std::size_t tail = text.size() - head;
  while (head > 0 && is_inside_character(head)) --head;
  while (is_inside_character(tail)) ++tail;
  return std::string(text.substr(0, head)).append(kEllipsis).append(text.substr(tail));
}

std::string short_name(std::string_view name) { return shortened(printable(name), kLongestName); }

}  // namespace forecheck::report
