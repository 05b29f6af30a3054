#include <fmt/core.h>
#include <kainjow/mustache.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "forecheck/core/text.hpp"
#include "forecheck/report/html/assets.hpp"
#include "forecheck/report/html/page.hpp"
#include "forecheck/report/json_values.hpp"

// Users' text reaches the page only through the template's escaping tags: a chart's data too, which
// is an attribute of its canvas. No script on the page holds any of it.

namespace forecheck::html {
namespace {

using Data = kainjow::mustache::data;

constexpr std::size_t kLongestSentence = 1'500;
constexpr std::size_t kLongestCommand = 10'000;
constexpr std::size_t kMostItems = 30;
constexpr std::size_t kMostInputs = 200;

/// Five digits place a point far more finely than a pixel.
double rounded(double value) { return std::stod(fmt::format("{:.5g}", value + 0.0)); }

Json points_json(const std::vector<Point>& points) {
  Json json = Json::array();
  for (const auto& [x, y, label] : points) {
    if (!std::isfinite(x) || !std::isfinite(y)) continue;
    const auto flushed = [](double value) { return std::abs(value) < 1e-300 ? 0 : value; };
    json.push_back({rounded(flushed(x)), rounded(flushed(y))});
    if (!label.empty()) json.back().push_back(shortened(label, kLongestName));
  }
  return json;
}

Json axis_json(const Axis& axis) {
  Json json = {{"title", axis.title}, {"percent", axis.percent}, {"ofNames", axis.of_names}};
  if (axis.min) json["min"] = *axis.min;
  if (axis.max) json["max"] = *axis.max;
  for (const auto& [at, label] : axis.ticks) {
    json["ticks"].push_back(Json::array({at, shortened(label, kLongestName)}));
  }
  return json;
}

std::string chart_json(const Chart& chart) {
  constexpr std::array kMarks = {"line",  "markedLine", "dots",   "namedDots",
                                 "guide", "band",       "ranges", "histogram"};
  Json json = {{"x", axis_json(chart.x)}, {"y", axis_json(chart.y)}, {"series", Json::array()}};
  if (chart.below) json["below"] = axis_json(*chart.below);
  for (const Series& series : chart.series) {
    if (series.points.empty()) continue;
    json["series"].push_back({{"label", shortened(series.label, kLongestName)},
                              {"mark", kMarks.at(static_cast<std::size_t>(series.mark))},
                              {"ink", static_cast<int>(series.ink)},
                              {"points", points_json(series.points)},
                              {"upper", points_json(series.upper)}});
  }
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Data object(const kainjow::mustache::object& members) { return members; }

template <class Item, class Convert>
Data list_of(const std::vector<Item>& items, const Convert& convert) {
  Data list(Data::type::list);
  for (const Item& item : items) list.push_back(convert(item));
  return list;
}

std::string class_of(Tone tone) {
  constexpr std::array kClasses = {"", "good", "bad", "muted"};
  return kClasses.at(static_cast<std::size_t>(tone));
}

Data sentences_data(std::vector<std::string> sentences) {
  if (sentences.size() > kMostItems) {
    const std::size_t left_out = sentences.size() - kMostItems;
    sentences.resize(kMostItems);
    sentences.push_back(fmt::format("{} more are left out of this page.", with_commas(left_out)));
  }
  return list_of(sentences, [](const std::string& s) { return shortened(s, kLongestSentence); });
}

Data cells_data(const std::vector<Cell>& cells) {
  return list_of(cells, [](const Cell& cell) {
    std::string classes = class_of(cell.tone);
    if (cell.align == Align::kRight) classes += classes.empty() ? "num" : " num";
    return object({{"text", shortened(cell.text, kLongestName)},
                   {"class", classes.empty() ? Data(false) : Data(classes)}});
  });
}

Data block_data(const Paragraph& paragraph) {
  return {"paragraph", object({{"text", shortened(paragraph.text, kLongestSentence)},
                               {"class", class_of(paragraph.tone)}})};
}

Data block_data(const Bullets& bullets) {
  return {"bullets",
          object({{"items", sentences_data(bullets.items)}, {"class", class_of(bullets.tone)}})};
}

Data block_data(const Table& table) {
  constexpr std::array kLooks = {"", "matrix named", "matrix small"};
  const auto row_data = [&](const std::vector<Cell>& row) {
    return object({{"cells", cells_data(row)}, {"is_heading", row.size() == 1}});
  };
  return {"table", object({{"head", cells_data(table.head)},
                           {"rows", list_of(table.rows, row_data)},
                           {"width", std::to_string(table.head.size())},
                           {"class", kLooks.at(static_cast<std::size_t>(table.look))}})};
}

Data block_data(const std::vector<Card>& cards) {
  return {"cards", Data("each", list_of(cards, [](const Card& card) {
                          return object(
                              {{"title", shortened(card.title, 2 * kLongestName)},
                               {"verdict", card.verdict.empty() ? Data(false) : Data(card.verdict)},
                               {"class", class_of(card.tone)},
                               {"sentences", sentences_data(card.sentences)}});
                        }))};
}

/// In pixels, unless the chart keeps its shape at any width.
Data height_of(const Chart& chart) {
  if (chart.below) return false;
  return std::to_string(chart.y.of_names ? 80 + 32 * chart.y.ticks.size() : 320);
}

Data block_data(const Figure& figure) {
  const auto chart_data = [](const Chart& chart) {
    return object({{"title", shortened(chart.title, 2 * kLongestName)},
                   {"has_title", !chart.title.empty()},
                   {"summary", fmt::format("Chart of {} against {}", chart.y.title, chart.x.title)},
                   {"height", height_of(chart)},
                   {"spec", chart_json(chart)}});
  };
  const std::size_t count = figure.charts.size();
  const bool are_small = figure.charts.front().below && count > 2 && count != 4;
  const std::size_t columns = are_small ? 3 : std::min<std::size_t>(count, 2);
  return {"figure", object({{"how_to_read", shortened(figure.how_to_read, kLongestSentence)},
                            {"columns", std::to_string(columns)},
                            {"charts", list_of(figure.charts, chart_data)}})};
}

Data section_data(const Section& section) {
  const auto any_block = [](const Block& block) {
    return std::visit([](const auto& held) { return block_data(held); }, block);
  };
  return object({{"heading", shortened(section.heading, kLongestSentence)},
                 {"has_heading", !section.heading.empty()},
                 {"blocks", list_of(section.blocks, any_block)}});
}

void add_provenance(Provenance provenance, Data& data) {
  const std::size_t inputs = provenance.inputs.size();
  provenance.inputs.resize(std::min(inputs, kMostInputs));
  data.set("version", std::string(kVersion));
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
  data.set("inputs", list_of(provenance.inputs, [](const Checksum& input) {
             return object({{"file", shortened(printable(input.file), 2 * kLongestName)},
                            {"sha256", input.sha256},
                            {"unzipped", input.unzipped}});
           }));
  data.set("more_inputs",
           inputs > kMostInputs ? Data(count_of(inputs - kMostInputs, "more file")) : Data(false));
}

}  // namespace

std::string render(const Page& page, const Provenance& provenance, std::vector<Checksum> read) {
  Data data = object({{"kind", page.kind},
                      {"answer", shortened(page.verdict, kLongestSentence)},
                      {"subject", shortened(page.subject, kLongestSentence)},
                      {"warnings", sentences_data(page.warnings)},
                      {"sections", list_of(page.sections, section_data)},
                      {"style_sheet", std::string(kStyleSheet)},
                      {"chart_library", std::string(kChartLibrary)},
                      {"chart_script", std::string(kChartScript)}});
  read.insert(read.end(), provenance.inputs.begin(), provenance.inputs.end());
  add_provenance({provenance.command, std::move(read)}, data);
  kainjow::mustache::mustache frame{std::string(kPageTemplate)};
  std::string html = frame.render(data);
  if (!frame.is_valid()) throw std::logic_error("the page's template: " + frame.error_message());
  return html;
}

}  // namespace forecheck::html
