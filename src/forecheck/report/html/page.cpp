#include "forecheck/report/html/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck::html {

void Table::mark(std::size_t row, std::string_view heading, Tone tone) {
  const auto column = std::ranges::find(head, heading, &Cell::text);
  if (column != head.end()) rows[row][column - head.begin()].tone = tone;
}

Table table_from(const TextTable& text, const std::vector<std::size_t>& rows) {
  Table table{{}, std::vector<std::vector<Cell>>(rows.size())};
  for (const auto& [cells, width, align] : text.columns()) {
    const bool is_odds = cells.front() == "evidence";
    const Align side = is_odds ? Align::kRight : align;
    table.head.push_back({cells.front(), Tone::kPlain, side});
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& cell = cells[rows[i] + 1];
      table.rows[i].push_back({is_odds ? typeset(cell) : cell, Tone::kPlain, side});
    }
  }
  return table;
}

Table table_from(const TextTable& text, std::size_t most_rows) {
  std::vector<std::size_t> rows(std::min(text.columns().front().cells.size() - 1, most_rows));
  std::iota(rows.begin(), rows.end(), 0);
  return table_from(text, rows);
}

Paragraph left_out(std::size_t shown, std::size_t all, std::string_view things) {
  return {fmt::format("These are the first {} of {} {}; --json has them all.", with_commas(shown),
                      with_commas(all), things),
          Tone::kMuted};
}

void Page::withhold(const std::string& why) {
  std::erase(warnings, why);
  sections.push_back({"", {Paragraph{why, Tone::kBad}}});
}

void Page::add_list(std::string heading, std::vector<std::string> items) {
  if (!items.empty()) sections.push_back({std::move(heading), {Bullets{std::move(items)}}});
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

std::string listed(std::vector<std::string> names) {
  if (names.size() < 2) return join(names, "");
  const std::string last = std::move(names.back());
  names.pop_back();
  return join(names, ", ") + " and " + last;
}

std::string superscript(std::string_view digits) {
  constexpr std::array<std::string_view, 10> kRaised = {"⁰", "¹", "²", "³", "⁴",
                                                        "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string raised;
  for (const char digit : digits) raised += digit == '-' ? "⁻" : kRaised.at(digit - '0');
  return raised;
}

std::string typeset(std::string text) {
  for (std::size_t at = text.find("10^"); at != std::string::npos; at = text.find("10^", at + 1)) {
    const std::size_t caret = at + 2;
    const std::size_t end = text.find_first_not_of("0123456789", caret + 1);
    if (end == std::string::npos || !std::string_view(text).substr(end).starts_with(" to 1")) {
      continue;
    }
    text.replace(caret, end - caret, superscript(text.substr(caret + 1, end - caret - 1)));
  }
  return text;
}

}  // namespace forecheck::html
