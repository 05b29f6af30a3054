#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>
#include "forecheck/report/render/render.hpp"

// The data that Python's _plots.py draws from.

namespace forecheck::report {
namespace {

using Json = nlohmann::ordered_json;

/// Five digits place a point far more finely than a pixel.
double rounded(double value) {
  const std::string digits = fmt::format("{:.5g}", value + 0.0);
  double read = 0;  // It stays so if the value is too small to read.
  std::from_chars(digits.data(), digits.data() + digits.size(), read);
  return read;
}

Json points_json(const std::vector<Point>& points, const Audience& audience) {
  Json json = Json::array();
  for (const auto& [x, y, label] : points) {
    if (!std::isfinite(x) || !std::isfinite(y)) continue;
    json.push_back({rounded(x), rounded(y)});
    if (!label.empty()) json.back().push_back(audience.reads(label, kLongestName));
  }
  return json;
}

Json axis_json(const Axis& axis, const Audience& audience) {
  Json json = {
      {"title", audience.reads(axis.title)}, {"percent", axis.percent}, {"ofNames", axis.of_names}};
  if (axis.min) json["min"] = *axis.min;
  if (axis.max) json["max"] = *axis.max;
  for (const auto& [at, label] : axis.ticks) {
    json["ticks"].push_back(Json::array({at, audience.reads(label, kLongestName)}));
  }
  return json;
}

Json chart_json(const Chart& chart, const Audience& audience) {
  constexpr std::array kMarks = {"line",  "markedLine", "dots",   "namedDots",
                                 "guide", "band",       "ranges", "histogram"};
  Json json = {{"title", audience.reads(chart.title, 2 * kLongestName)},
               {"x", axis_json(chart.x, audience)},
               {"y", axis_json(chart.y, audience)},
               {"series", Json::array()}};
  if (chart.below) json["below"] = axis_json(*chart.below, audience);
  for (const Trace& trace : chart.traces) {
    if (trace.points.empty()) continue;
    json["series"].push_back({{"label", audience.reads(trace.label, kLongestName)},
                              {"mark", kMarks.at(static_cast<std::size_t>(trace.mark))},
                              {"ink", static_cast<int>(trace.ink)},
                              {"points", points_json(trace.points, audience)},
                              {"upper", points_json(trace.upper, audience)}});
  }
  return json;
}

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::size_t columns_for(const Charts& charts) {
  const std::size_t count = charts.each.size();
  const bool are_small = count > 2 && count != 4 && charts.each.front().below;
  return are_small ? 3 : std::min<std::size_t>(count, 2);
}

std::string render_charts(const Document& document, Caller caller) {
  const Audience audience{Medium::kPage, caller};
  Json groups = Json::array();
  for (const Section& section : document.sections) {
    if (!audience.sees(section.medium)) continue;
    std::string heading = audience.reads(section.heading);
    for (const Block& block : section.blocks) {
      const auto* const charts = std::get_if<Charts>(&block.content);
      if (charts == nullptr) continue;
      Json each = Json::array();
      for (const Chart& chart : charts->each) each.push_back(chart_json(chart, audience));
      groups.push_back({{"heading", std::exchange(heading, "")},
                        {"columns", columns_for(*charts)},
                        {"charts", each}});
    }
  }
  return compact(groups);
}

}  // namespace forecheck::report
