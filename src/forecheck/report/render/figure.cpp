#include "forecheck/report/render/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "forecheck/core/text.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/render/axes.hpp"

namespace forecheck::report {
namespace {

constexpr std::size_t kManyDots = 60;
constexpr std::size_t kMostTipsOnALine = 30;
constexpr std::size_t kLongestNameOnADot = 16;

std::string as_percent(double value) { return fmt::format("{:.4g}%", value + 0.0); }

std::string classes_of(const Trace& trace) {
  constexpr std::array kMarks = {"line", "line", "dots", "dots", "guide", "band", "ranges", "bars"};
  return fmt::format("{} ink-{}", kMarks.at(static_cast<std::size_t>(trace.mark)),
                     static_cast<int>(trace.ink));
}

bool has_dots(const Trace& trace) {
  return trace.mark == Mark::kMarkedLine || trace.mark == Mark::kDots ||
         trace.mark == Mark::kNamedDots;
}

std::string shape_of(const Trace& trace) {
  if (!has_dots(trace)) return "#spot";
  const bool is_small = trace.mark == Mark::kMarkedLine || trace.points.size() > kManyDots;
  return fmt::format("#{}{}", is_small ? 's' : 'd', static_cast<int>(trace.ink));
}

/// The part of a chart that is inside its axes.
struct Area {
  const Chart& chart;
  const Axis& y;

  [[nodiscard]] Spot spot(const Point& point) const { return {point, chart.x, y}; }

  /// Who, and then the values.
  [[nodiscard]] Markup tip(const Trace& trace, const Point& point, const Point* far) const {
    const auto value = [&](const Axis& axis, double Point::* along) {
      std::string words = axis.words_at(point.*along);
      if (far != nullptr && far->*along != point.*along)
        words += " to " + axis.words_at(far->*along);
      std::ranges::replace(words, '\n', ' ');
      return axis.title + ": " + words;
    };
    std::vector<std::string> lines = {chart.title, point.label, trace.label,
                                      value(chart.x, &Point::x), value(y, &Point::y)};
    std::erase(lines, "");
    return tag("title", join(lines, "\n"));
  }

  /// In thousandths of the area.
  [[nodiscard]] std::string outline(const Trace& trace) const {
    std::string path;
    const auto add = [&](const Point& point, bool starts) {
      const Spot at = spot(point);
      path += fmt::format("{}{:.0f} {:.0f}", starts ? 'M' : ' ', 10 * at.across, 10 * at.down);
    };
    const bool is_ranges = trace.mark == Mark::kRanges;
    for (std::size_t i = 0; i < trace.points.size(); ++i) {
      add(trace.points[i], i == 0 || is_ranges);
      if (is_ranges) add(trace.upper[i], false);
    }
    for (std::size_t i = trace.upper.size(); !is_ranges && i-- > 0;) add(trace.upper[i], false);
    return path;
  }

  /// The points that answer to the pointer: every dot, and some along anything else.
  [[nodiscard]] Markup spots(const Trace& trace) const {
    std::vector<std::size_t> in_frame;
    for (std::size_t i = 0; i < trace.points.size(); ++i) {
      const bool is_floor =
          trace.mark == Mark::kHistogram && (i % 4 != 1 || trace.points[i].y == 0);
      if (spot(trace.points[i]).is_in_frame() && !is_floor) in_frame.push_back(i);
    }
    const std::size_t most = has_dots(trace) && trace.mark != Mark::kMarkedLine ? in_frame.size()
                             : trace.mark == Mark::kBand ? kMostTipsOnALine / 3
                                                         : kMostTipsOnALine;
    Markup all;
    for (const std::size_t chosen : spread_indices(in_frame.size(), most)) {
      const std::size_t i = in_frame[chosen];
      const Point& point = trace.points[i];
      const bool has_far = trace.upper.size() == trace.points.size() &&
                           (trace.mark == Mark::kRanges || trace.upper[i].x == point.x);
      const Spot at = spot(point);
      all += Markup::element(
          "use",
          {{"href", shape_of(trace)}, {"x", as_percent(at.across)}, {"y", as_percent(at.down)}},
          tip(trace, point, has_far ? &trace.upper[i] : nullptr));
    }
    return all;
  }

  [[nodiscard]] Markup drawn(const Trace& trace) const {
    Markup parts;
    if (trace.mark != Mark::kDots && trace.mark != Mark::kNamedDots) {
      // The area is stretched to fit, and the style sheet keeps strokes from stretching with it.
      parts =
          Markup::element("svg", {{"viewBox", "0 0 1000 1000"}, {"preserveAspectRatio", "none"}},
                          Markup::element("path", {{"d", outline(trace)}}));
    }
    if (trace.mark != Mark::kGuide) parts += spots(trace);
    return tag("g", parts, classes_of(trace));
  }

  [[nodiscard]] Markup grid() const {
    Markup lines;
    for (const Tick& tick : chart.x.ticks) {
      const std::string at = as_percent(percent_along(chart.x, tick.at));
      lines += Markup::element("line", {{"x1", at}, {"x2", at}, {"y2", "100%"}});
    }
    for (const Tick& tick : y.ticks) {
      const std::string at = as_percent(100 - percent_along(y, tick.at));
      lines += Markup::element("line", {{"y1", at}, {"y2", at}, {"x2", "100%"}});
    }
    return tag("g", lines, "grid");
  }
};

/// Names are written beside their dots. A long one is given a number, which `key` explains.
Markup names_of_dots(const Area& area, Markup& key) {
  std::vector<NamedSpot> dots;
  std::size_t numbered = 0;
  for (const Trace& trace : area.chart.traces) {
    if (trace.mark != Mark::kNamedDots) continue;
    for (const Point& point : trace.points) {
      dots.push_back({area.spot(point), point.label});
      if (display_width(point.label) <= kLongestNameOnADot) continue;
      dots.back().name = fmt::format("({})", ++numbered);
      key += tag("li", dots.back().name + " " + point.label);
    }
  }
  const std::vector<std::optional<Offset>> offsets = place_names(dots);
  Markup all;
  for (std::size_t i = 0; i < dots.size(); ++i) {
    if (!offsets[i]) continue;  // Its tooltip still names it.
    const std::string right = fmt::format("{}", offsets[i]->right);
    const std::string down = fmt::format("{}", offsets[i]->down);
    Markup name = Markup::element(
        "text", {{"x", right}, {"y", down}, {"text-anchor", offsets[i]->right < 0 ? "end" : ""}},
        dots[i].name);
    if (offsets[i]->down != 0) name += Markup::element("line", {{"x2", right}, {"y2", down}});
    all += Markup::element(
        "svg", {{"x", as_percent(dots[i].spot.across)}, {"y", as_percent(dots[i].spot.down)}},
        name);
  }
  return tag("g", all, "names");
}

/// The y axis's title and labels, and the area beside them.
Markup row_of(const Area& area, double least_pixels, Markup& key) {
  const bool is_below = &area.y != &area.chart.y;
  const std::vector<bool> labelled = labelled_ticks(area.y, least_pixels, true);
  Markup labels;
  for (std::size_t i = 0; i < labelled.size(); ++i) {
    const auto& [at, label] = area.y.ticks[i];
    if (!labelled[i]) continue;
    labels += Markup::element(
        "span", {{"style", "top:" + as_percent(100 - percent_along(area.y, at))}}, label);
  }
  Markup drawing = area.grid();
  for (std::size_t i = area.chart.traces.size(); i-- > 0;) {
    const Trace& trace = area.chart.traces[i];
    if ((trace.mark == Mark::kHistogram) == is_below) drawing += area.drawn(trace);
  }
  if (!is_below) drawing += names_of_dots(area, key);
  return tag("div", area.y.title, "y-title") + tag("div", labels, "y-ticks") +
         tag("div", tag("svg", drawing), "area");
}

/// The style sheet shows the labels that suit the width.
Markup x_labels(const Chart& chart) {
  const std::vector<bool> narrow = labelled_ticks(chart.x, chart.y.of_names ? 150 : 190, false);
  const std::vector<bool> wide = labelled_ticks(chart.x, 360, false);
  Markup labels;
  for (std::size_t i = 0; i < narrow.size(); ++i) {
    const auto& [at, label] = chart.x.ticks[i];
    if (!narrow[i] && !wide[i]) continue;
    const char* only = narrow[i] ? "narrow" : "wide";
    labels += Markup::element("span",
                              {{"class", narrow[i] && wide[i] ? "" : only},
                               {"style", "left:" + as_percent(percent_along(chart.x, at))}},
                              label);
  }
  return tag("div", labels, "x-ticks") + tag("div", chart.x.title, "x-title");
}

void spell_out(Chart& chart, const Audience& audience) {
  const auto spell = [&](std::string& words, std::size_t most) {
    words = audience.reads(words, most);
  };
  spell(chart.title, 2 * kLongestName);
  for (Axis* axis : {&chart.x, &chart.y}) {
    spell(axis->title, 2 * kLongestName);
    for (Tick& tick : axis->ticks) spell(tick.label, 2 * kLongestName);
  }
  for (Trace& trace : chart.traces) {
    spell(trace.label, kLongestName);
    for (Point& point : trace.points) spell(point.label, kLongestName);
  }
}

std::string spoken_label(const Chart& chart, std::size_t number) {
  std::vector<std::string> traces;
  traces.reserve(chart.traces.size());
  for (const Trace& trace : chart.traces) traces.push_back(trace.label);
  std::erase(traces, "");
  return fmt::format("Chart {}{}{}. {} against {}: {}.", number, chart.title.empty() ? "" : ": ",
                     chart.title, chart.y.title, chart.x.title, join(traces, ", "));
}

}  // namespace

Markup dot_shapes() {
  constexpr std::string_view kCircle = "M-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0";
  constexpr std::string_view kSquare = "M-3.5-3.5h7v7h-7z";
  constexpr std::array<std::string_view, 8> kShapes = {
      kCircle, "M0-4.5 4.5 3.5h-9z", kSquare, "M0-5 5 0 0 5-5 0z", kCircle, kSquare, kCircle,
      kCircle};
  Markup shapes = Markup::element("circle", {{"id", "spot"}, {"r", "5"}});
  for (std::size_t ink = 0; ink < kShapes.size(); ++ink) {
    const std::string path(kShapes.at(ink));
    shapes += Markup::element("path", {{"id", fmt::format("d{}", ink)}, {"d", path}});
    shapes += Markup::element(
        "path", {{"id", fmt::format("s{}", ink)}, {"d", path}, {"transform", "scale(.55)"}});
  }
  return Markup::element("svg", {{"class", "shapes"}, {"aria-hidden", "true"}},
                         tag("defs", shapes));
}

Markup legend_of(const Charts& charts, const Audience& audience) {
  std::set<std::string> listed;
  Markup items;
  for (const Chart& chart : charts.each) {
    for (const Trace& trace : chart.traces) {
      const bool is_named = !trace.label.empty() && !trace.points.empty();
      if (!is_named || !listed.insert(classes_of(trace) + trace.label).second) continue;
      const bool is_filled = trace.mark == Mark::kBand || trace.mark == Mark::kHistogram;
      Markup swatch = Markup::element("path", {{"d", is_filled ? "M0 1H28V13H0z" : "M0 7H28"}});
      if (has_dots(trace)) {
        const std::string shape = fmt::format("#d{}", static_cast<int>(trace.ink));
        swatch += Markup::element("use", {{"href", shape}, {"x", "14"}, {"y", "7"}});
      }
      items += tag(
          "li", tag("svg", swatch, classes_of(trace)) + audience.reads(trace.label, kLongestName));
    }
  }
  return tag("ul", items, "legend");
}

Markup panel_of(Chart chart, std::size_t number, const Audience& audience) {
  spell_out(chart, audience);
  settle_axes(chart);
  Markup key;
  Markup plot = row_of({chart, chart.y}, 160, key);
  if (chart.below) plot += row_of({chart, *chart.below}, 32, key);
  plot += x_labels(chart);
  // Names wrap and are never cut, so a row is as high as the longest needs.
  const std::string rows =
      fmt::format("--rows:{};--narrow-lines:{};--wide-lines:{}", chart.y.ticks.size(),
                  most_lines(chart.y, 14), most_lines(chart.y, 32));
  const char* shape = chart.below ? "plot square" : "plot";
  Markup panel = chart.title.empty() ? Markup() : tag("h3", chart.title);
  panel += Markup::element("div",
                           {{"class", chart.y.of_names ? "plot of-names" : shape},
                            {"style", chart.y.of_names ? rows : ""},
                            {"role", "img"},
                            {"aria-label", spoken_label(chart, number)}},
                           plot);
  if (!key.source().empty()) panel += tag("ul", key, "legend");
  return tag("div", panel, "panel");
}

}  // namespace forecheck::report
