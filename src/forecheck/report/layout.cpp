#include "forecheck/report/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kLineWidth = 100;

std::string_view next_piece(std::string_view& text, char separator) {
  const std::string_view piece = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), piece.size() + 1));
  return piece;
}

}  // namespace

std::string wrapped(std::string_view text, std::string_view first) {
  const std::string hanging(first.size(), ' ');
  std::string out;
  while (!text.empty()) {
    std::string_view words = next_piece(text, '\n');
    out += out.empty() ? first : hanging;
    if (words.starts_with(' ')) out += std::exchange(words, {});
    for (std::size_t column = 0; !words.empty();) {
      const std::string_view word = next_piece(words, ' ');
      const std::size_t width = display_width(word);
      if (column > 0 && hanging.size() + column + width > kLineWidth) {
        out += '\n' + hanging;
        column = 0;
      }
      if (column > 0) out += ' ';
      out += word;
      column += width + 1;
    }
    out += '\n';
  }
  return out;
}

std::string styled(std::string_view text, std::string_view style) {
  if (style.empty() || text.empty()) return std::string(text);
  const std::size_t end = text.size() - (text.ends_with('\n') ? 1 : 0);
  return fmt::format("\x1b[{}m{}\x1b[0m{}", style, text.substr(0, end), text.substr(end));
}

// fmt knows how wide characters are on a terminal, and tells only through its padding.
std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) {
    return text.size();
  }
  std::size_t marks = 0;  // It takes these for visible.
  for (std::size_t at = 0; (at = text.find(kLeftToRightMark, at)) != std::string_view::npos; ++at)
    ++marks;
  const std::size_t padded = 2 * text.size();
  return padded - marks - (fmt::formatted_size("{:<{}}", text, padded) - text.size());
}

}  // namespace forecheck
