#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "forecheck/core/output_file.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/render/assets.hpp"
#include "forecheck/report/render/render.hpp"

// Users' text reaches the page only through the template's escaping tags: a chart's data too, which
// is an attribute of its canvas. No script on the page holds any of it.

namespace forecheck::report {
namespace {

using Data = kainjow::mustache::data;

constexpr OutputFile kReportFile{"report", "--html",
                                 R"(<meta name="generator" content="forecheck)"};
constexpr std::size_t kLongestSentence = 1'500;
constexpr std::size_t kLongestCommand = 10'000;
constexpr std::size_t kMostItems = 30;
constexpr std::size_t kMostInputs = 200;

Data object(const kainjow::mustache::object& members) { return members; }

/// Mustache takes an empty string to be true.
Data if_any(const std::string& text) { return text.empty() ? Data(false) : Data(text); }

Data list_of(const auto& items, const auto& convert) {
  Data list(Data::type::list);
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

std::string class_of(Tone tone) {
  constexpr std::array kClasses = {"", "good", "bad", "muted"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

/// Gives each kind of block as the template's data, or as false if it is empty.
struct PageBlock {
  Audience audience;

  [[nodiscard]] std::string sentence(const std::string& words) const {
    return audience.reads(words, kLongestSentence);
  }

  [[nodiscard]] Data sentences(const std::vector<std::string>& all) const {
    std::vector<std::string> shown;
    for (const std::string& words : all) shown.push_back(sentence(words));
    std::erase(shown, "");
    if (const std::size_t count = shown.size(); count > kMostItems) {
      shown.resize(kMostItems);
      shown.push_back(with_commas(count - kMostItems) + " more are left out of this page.");
    }
    return list_of(shown, [](const std::string& text) { return text; });
  }

  [[nodiscard]] Data cell(const Cell& cell, Align align) const {
    std::string classes = class_of(cell.tone);
    if (align != Align::kLeft) classes += classes.empty() ? "num" : " num";
    return object({{"text", audience.reads(cell.text, kLongestName)}, {"class", if_any(classes)}});
  }

  Data operator()(const Paragraph& paragraph) const {
    const std::string text = sentence(paragraph.text);
    if (text.empty()) return false;
    return {"paragraph",
            object({{"text", paragraph.label + text}, {"class", class_of(paragraph.tone)}})};
  }

  Data operator()(const List& list) const {
    return {"bullets",
            object({{"items", sentences(list.items)}, {"class", list.is_key ? "muted" : ""}})};
  }

  Data operator()(const Table& table) const {
    constexpr std::array kLooks = {"", "matrix named", "matrix small"};
    Data rows(Data::type::list);
    for (std::size_t row = 0; row < std::min(table.rows(), table.rows_on_page); ++row) {
      const auto above = table.subheadings.find(row);
      const auto in_row = [&](const Table::Column& c) { return cell(c.cells[row], c.align); };
      rows.push_back(object(
          {{"subheading", if_any(above == table.subheadings.end() ? "" : sentence(above->second))},
           {"cells", list_of(table.columns, in_row)}}));
    }
    const auto heading = [&](const Table::Column& c) { return cell(c.heading, c.align); };
    return {"table", object({{"head", list_of(table.columns, heading)},
                             {"rows", rows},
                             {"width", std::to_string(table.columns.size())},
                             {"class", kLooks.at(static_cast<std::size_t>(table.look))}})};
  }

  Data operator()(const Cards& cards) const {
    const auto card_data = [&](const Card& card) {
      return object({{"title", audience.reads(card.title, 2 * kLongestName)},
                     {"verdict", if_any(sentence(card.verdict))},
                     {"class", class_of(card.tone)},
                     {"sentences", sentences(card.sentences)}});
    };
    return cards.empty() ? Data(false) : Data("cards", Data("each", list_of(cards, card_data)));
  }

  Data operator()(const Charts& charts) const {
    const auto chart_data = [&](const Chart& chart) {
      // In pixels, unless the chart keeps its shape at any width.
      const std::size_t height = chart.y.of_names ? 80 + 32 * chart.y.ticks.size() : 320;
      return object(
          {{"title", if_any(audience.reads(chart.title, 2 * kLongestName))},
           {"summary", sentence("Chart of " + chart.y.title + " against " + chart.x.title)},
           {"height", if_any(chart.below ? "" : std::to_string(height))},
           {"spec", render_chart(chart, audience.caller)}});
    };
    return {"figure", object({{"how_to_read", sentence(charts.how_to_read)},
                              {"columns", std::to_string(columns_for(charts))},
                              {"charts", list_of(charts.each, chart_data)}})};
  }
};

Data sections_data(const Document& document, const PageBlock& page) {
  Data sections(Data::type::list);
  for (const Section& section : document.sections) {
    if (!page.audience.sees(section.medium)) continue;
    Data blocks(Data::type::list);
    for (const Block& block : section.blocks) {
      if (page.audience.sees(block.medium)) blocks.push_back(std::visit(page, block.content));
    }
    sections.push_back(
        object({{"heading", if_any(page.sentence(section.heading))}, {"blocks", blocks}}));
  }
  return sections;
}

void add_provenance(const Provenance& provenance, std::vector<Checksum> inputs, Data& data) {
  inputs.insert(inputs.end(), provenance.inputs.begin(), provenance.inputs.end());
  const std::size_t more = inputs.size() - std::min(inputs.size(), kMostInputs);
  inputs.resize(inputs.size() - more);
  std::vector<std::string> words = {""};
  for (const char c : shortened(provenance.command, kLongestCommand)) {
    if (c == ' ') {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  data.set("has_command", !provenance.command.empty());
  data.set("command", list_of(words, [](const std::string& word) { return word; }));
  data.set("inputs", list_of(inputs, [](const Checksum& input) {
             return object({{"file", shortened(printable(input.file), 2 * kLongestName)},
                            {"sha256", input.sha256},
                            {"unzipped", input.unzipped}});
           }));
  data.set("more_inputs", if_any(more > 0 ? count_of(more, "more file") : ""));
}

}  // namespace

std::string render_html(const Document& document, const Provenance& provenance, Caller caller) {
  const PageBlock page{{Medium::kPage, caller}};
  Data data = object({{"kind", document.kind},
                      {"answer", page.sentence(document.headline)},
                      {"subject", page.sentence(document.subject)},
                      {"warnings", page.sentences(document.warnings())},
                      {"sections", sections_data(document, page)},
                      {"version", std::string(kVersion)},
                      {"style_sheet", std::string(kStyleSheet)},
                      {"chart_library", std::string(kChartLibrary)},
                      {"chart_script", std::string(kChartScript)}});
  add_provenance(provenance, document.inputs, data);
  kainjow::mustache::mustache frame{std::string(kPageTemplate)};
  std::string html = frame.render(data);
  if (!frame.is_valid()) throw std::logic_error("the page's template: " + frame.error_message());
  return html;
}

}  // namespace forecheck::report

namespace forecheck {

void require_place_for_html(const std::string& path) { report::kReportFile.require_place(path); }

void write_html(const std::string& html, const std::string& path) {
  report::kReportFile.write(path, [&](std::FILE* file) { fmt::print(file, "{}", html); });
}

}  // namespace forecheck
