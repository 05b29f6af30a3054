#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "forecheck/report/layout.hpp"
#include "forecheck/report/render/render.hpp"

namespace forecheck::report {
namespace {

/// Gives each kind of block as whole lines.
struct TextBlock {
  Audience audience;
  std::string indent;
  bool in_colour = false;

  [[nodiscard]] std::string toned(const std::string& text, Tone tone) const {
    constexpr std::array kStyles = {"", "1;36", "1;33", "2", "32", "33", "1;31"};
    return in_colour ? styled(text, kStyles.at(static_cast<std::size_t>(tone))) : text;
  }

  std::string operator()(const Paragraph& paragraph) const {
    return wrapped(audience.reads(paragraph.text), indent + paragraph.label);
  }

  std::string operator()(const List& list) const {
    std::string out;
    for (const std::string& item : list.items) {
      out += wrapped(audience.reads(item), list.is_key ? indent : indent + "- ");
    }
    return out;
  }

  std::string operator()(const Table& table) const {
    std::vector<std::string> lines(table.rows() + 1, indent);
    for (const auto& [heading, cells, align] : table.columns) {
      std::vector<std::string> texts = {audience.reads(heading)};
      for (const Cell& cell : cells) texts.push_back(audience.reads(cell.text));
      std::size_t width = 0;
      for (const std::string& text : texts) width = std::max(width, display_width(text));
      for (std::size_t i = 0; i < texts.size(); ++i) {
        const std::size_t spare = width - display_width(texts[i]);
        const std::size_t before = align == Align::kRight ? spare : 0;
        lines[i]
            .append(before, ' ')
            .append(toned(texts[i], i == 0 ? Tone::kPlain : cells[i - 1].tone))
            .append(spare - before + 2, ' ');
      }
    }
    for (const auto& [row, heading] : table.subheadings) {
      lines[row + 1].insert(0, wrapped(audience.reads(heading), indent));
    }
    std::string out;
    for (const std::string& line : lines) {
      out.append(line, 0, line.find_last_not_of(' ') + 1).push_back('\n');
    }
    return out;
  }

  std::string operator()(const Cards& cards) const {
    std::string out;
    for (const Card& card : cards) {
      const std::string verdict = toned(audience.reads(card.verdict), card.tone);
      out += fmt::format("{}{}{}{}{}\n", out.empty() ? "" : "\n", indent,
                         audience.reads(card.title), verdict.empty() ? "" : "  ", verdict);
      out += TextBlock{audience, indent + "  "}(List{card.sentences, true});
    }
    return out;
  }

  std::string operator()(const Charts& /*charts*/) const { return ""; }
};

}  // namespace

std::string render_text(const Document& document, Caller caller, bool in_colour) {
  const Audience audience{Medium::kText, caller};
  std::string out;
  const auto append = [&out](const std::string& lines, bool apart) {
    if (apart && !out.empty() && !lines.empty()) out += '\n';
    out += lines;
  };
  append(wrapped(audience.reads(document.subject)), true);
  const std::string headline = audience.reads(document.headline);
  const char* const bold = in_colour ? "1" : "";
  if (!headline.empty()) append(styled(headline, bold) + '\n', true);
  for (const Section& section : document.sections) {
    if (!audience.sees(section.medium)) continue;
    append(styled(wrapped(audience.reads(section.heading)), bold), true);
    for (const auto& [content, spacing, medium] : section.blocks) {
      if (!audience.sees(medium)) continue;
      const bool indented = spacing == Spacing::kInset || spacing == Spacing::kUnder;
      append(std::visit(TextBlock{audience, indented ? "  " : "", in_colour}, content),
             spacing == Spacing::kApart || spacing == Spacing::kInset);
    }
  }
  return out;
}

}  // namespace forecheck::report
