#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "forecheck/core/output_file.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/render/assets.hpp"
#include "forecheck/report/render/figure.hpp"
#include "forecheck/report/render/markup.hpp"
#include "forecheck/report/render/render.hpp"

namespace forecheck::report {
namespace {

constexpr OutputFile kReportFile{"report", "--html",
                                 R"(<meta name="generator" content="forecheck)"};
constexpr std::size_t kLongestSentence = 1'500;
constexpr std::size_t kLongestCommand = 10'000;
constexpr std::size_t kMostItems = 30;
constexpr std::size_t kMostInputs = 200;

constexpr std::string_view kPage = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="forecheck {}">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
{}
<link rel="icon" href="data:,">
<style>
{}</style>
</head>
{}
</html>
)";

std::string class_of(Tone tone) {
  constexpr std::array kClasses = {"", "good", "bad", "muted", "green", "amber", "red"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

/// Gives each kind of block as a piece of the page.
struct PageBlock {
  Audience audience;
  std::size_t charts_so_far = 0;

  [[nodiscard]] std::string sentence(const std::string& words) const {
    return audience.reads(words, kLongestSentence);
  }

  /// Nothing, if the page has no words for it.
  [[nodiscard]] Markup said(std::string_view name, const std::string& words,
                            const std::string& classes = "", const Markup& lead = {}) const {
    const std::string text = sentence(words);
    return text.empty() ? Markup() : tag(name, lead + text, classes);
  }

  [[nodiscard]] Markup each_said(std::string_view name, std::vector<std::string> all,
                                 const std::string& classes = "", const Markup& lead = {}) const {
    std::erase_if(all, [&](const std::string& words) { return sentence(words).empty(); });
    if (const std::size_t count = all.size(); count > kMostItems) {
      all.resize(kMostItems);
      all.push_back(with_commas(count - kMostItems) + " more are left out of this page.");
    }
    Markup items;
    for (const std::string& words : all) items += said(name, words, classes, lead);
    return items;
  }

  [[nodiscard]] Markup cell(std::string_view name, const Cell& cell,
                            const Table::Column& column) const {
    std::string classes = class_of(cell.tone);
    if (column.heading == "forecaster") classes += classes.empty() ? "who" : " who";
    if (column.align != Align::kLeft) classes += classes.empty() ? "num" : " num";
    const std::string text = audience.reads(cell.text, kLongestName);
    // A long word may be broken anywhere; if short ones could be, their columns would collapse.
    constexpr std::size_t kLongestWholeWord = 16;
    std::size_t word = 0;
    const auto is_too_long = [&](char c) {
      return (word = c == ' ' ? 0 : word + 1) > kLongestWholeWord;
    };
    if (std::ranges::any_of(text, is_too_long)) classes += classes.empty() ? "long" : " long";
    return Markup::element(name, {{"scope", name == "th" ? "col" : ""}, {"class", classes}}, text);
  }

  Markup operator()(const Paragraph& paragraph) const {
    return said("p", paragraph.text, class_of(paragraph.tone), paragraph.label);
  }

  Markup operator()(const List& list) const {
    return tag("ul", each_said("li", list.items), list.is_key ? "muted" : "");
  }

  Markup operator()(const Table& table) const {
    constexpr std::array kLooks = {"", "matrix named", "matrix small"};
    Markup head;
    for (const Table::Column& c : table.columns) head += cell("th", c.heading, c);
    Markup body;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      if (const auto above = table.subheadings.find(row); above != table.subheadings.end()) {
        body += tag("tr", Markup::element("th", {{"colspan", std::to_string(table.columns.size())}},
                                          sentence(above->second)));
      }
      Markup cells;
      for (const Table::Column& c : table.columns) cells += cell("td", c.cells[row], c);
      body += tag("tr", cells);
    }
    return tag("div",
               tag("table", tag("thead", tag("tr", head)) + tag("tbody", body),
                   kLooks.at(static_cast<std::size_t>(table.look))),
               "scrolls");
  }

  Markup operator()(const Cards& cards) const {
    Markup all;
    for (const Card& card : cards) {
      all += tag("article",
                 tag("h3", audience.reads(card.title, 2 * kLongestName)) +
                     said("p", card.verdict, "verdict") + each_said("p", card.sentences),
                 class_of(card.tone));
    }
    return cards.empty() ? all : tag("div", all, "cards");
  }

  Markup operator()(const Charts& charts) {
    Markup panels;
    for (const Chart& chart : charts.each) panels += panel_of(chart, ++charts_so_far, audience);
    return tag("figure",
               tag("figcaption", said("p", charts.how_to_read) + legend_of(charts, audience)) +
                   tag("div", panels, fmt::format("panels columns-{}", columns_for(charts))));
  }
};

/// A gate that failed outranks whatever else was found.
Markup header_of(const Document& document, const PageBlock& page) {
  Markup header = tag("p", "forecheck · " + document.kind, "kind");
  if (document.unmet.empty()) {
    header += page.said("h1", document.headline);
  } else {
    header += tag("h1", std::string("Requirement not met."), "bad") +
              page.each_said("p", document.unmet, "bad") +
              page.said("p", document.headline, "also");
  }
  return tag("header", header + page.said("p", document.subject, "subject") +
                           page.each_said("p", document.warnings(), "bad",
                                          tag("strong", std::string("Warning. "))));
}

/// A page of many sections leads with links to them.
Markup sections_of(const Document& document, PageBlock& page) {
  constexpr std::size_t kFewestLinked = 4;
  Markup sections;
  Markup links;
  std::size_t headed = 0;
  for (const Section& section : document.sections) {
    if (!page.audience.sees(section.medium)) continue;
    Markup blocks = page.said("h2", section.heading);
    const std::string id = blocks.source().empty() ? "" : fmt::format("part-{}", ++headed);
    if (!id.empty() && headed <= kMostItems)
      links += Markup::element("a", {{"href", "#" + id}},
                               page.audience.reads(section.heading, kLongestName));
    for (const Block& block : section.blocks) {
      if (page.audience.sees(block.medium)) blocks += std::visit(page, block.content);
    }
    sections += Markup::element("section", {{"id", id}}, blocks);
  }
  return (headed < kFewestLinked ? Markup() : tag("nav", links)) + tag("main", sections);
}

Markup footer_of(const Provenance& provenance, std::vector<Checksum> inputs) {
  inputs.insert(inputs.end(), provenance.inputs.begin(), provenance.inputs.end());
  const std::size_t more = inputs.size() - std::min(inputs.size(), kMostInputs);
  inputs.resize(inputs.size() - more);
  Markup entries;
  const auto add = [&](const std::string& term, const Markup& entry) {
    entries += tag("dt", term) + tag("dd", entry);
  };
  const std::string command = shortened(provenance.command, kLongestCommand);
  Markup words;  // A flag is not to be broken at its dashes.
  for (std::size_t from = 0; from < command.size();) {
    const std::size_t to = std::min(command.find(' ', from), command.size());
    words += tag("span", command.substr(from, to - from)) + std::string(" ");
    from = to + 1;
  }
  if (!command.empty()) add("Command", tag("code", words));
  add("Version", fmt::format("forecheck {}", kVersion));
  for (const Checksum& input : inputs) {
    add("Input",
        shortened(printable(input.file), 2 * kLongestName) +
            Markup::verbatim(input.unzipped ? "<br>SHA-256, once unzipped: " : "<br>SHA-256: ") +
            tag("code", input.sha256));
  }
  if (more > 0) add("Left out", "The checksums of " + count_of(more, "more file") + ".");
  return tag("footer", tag("h2", std::string("How this report was made")) + tag("dl", entries));
}

}  // namespace

std::string render_html(const Document& document, const Provenance& provenance, Caller caller) {
  PageBlock page{{Medium::kPage, caller}};
  const std::string answer =
      document.unmet.empty() ? page.sentence(document.headline) : "Requirement not met.";
  const Markup body = dot_shapes() + header_of(document, page) + sections_of(document, page) +
                      footer_of(provenance, document.inputs);
  return fmt::format(kPage, kVersion, tag("title", document.kind + ": " + answer).source(),
                     kStyleSheet, tag("body", body).source());
}

}  // namespace forecheck::report

namespace forecheck {

void require_place_for_html(const std::string& path) { report::kReportFile.require_place(path); }

void write_html(const std::string& html, const std::string& path) {
  report::kReportFile.write(path, [&](std::FILE* file) { fmt::print(file, "{}", html); });
}

}  // namespace forecheck
