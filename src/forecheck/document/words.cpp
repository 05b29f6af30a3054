#include "forecheck/document/words.hpp"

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

std::string Audience::reads(std::string_view words, std::size_t most) const {
  // Most of a long table's cells are figures, which need none of the work below.
  const auto is_plain = [](char c) { return ' ' <= c && c <= '~'; };
  if (std::ranges::all_of(words, is_plain)) return shortened(words, most);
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
  return kept_in_order(shortened(spelled(seen, caller), most));
}

}  // namespace forecheck::report
