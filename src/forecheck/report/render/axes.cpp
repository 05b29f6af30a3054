#include "forecheck/report/render/axes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "forecheck/report/layout.hpp"

namespace forecheck::report {
namespace {

constexpr double kLetterWidth = 7.2;  // In pixels, at page.css's size for charts.
constexpr double kLineHeight = 14;

double pixels_of(const std::string& text) {
  return kLetterWidth * static_cast<double>(display_width(text));
}

void settle(Axis& axis, const std::vector<Trace>& traces, double Point::* along) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const Trace& trace : traces) {
    for (const std::vector<Point>* points : {&trace.points, &trace.upper}) {
      for (const Point& point : *points) {
        low = std::min(low, point.*along);
        high = std::max(high, point.*along);
      }
    }
  }
  if (low > high) low = high = 0;
  const double margin = 0.06 * (high - low);
  axis.min = axis.min.value_or(low - margin);
  axis.max = axis.max.value_or(high + margin);
  if (*axis.min >= *axis.max) {
    const double reach = std::max(1.0, std::abs(*axis.min) / 10);
    axis.max = *axis.min + reach;
    *axis.min -= reach;
  }
  if (axis.ticks.empty()) axis.ticks = round_ticks(*axis.min, *axis.max, axis.percent);
}

struct Box {
  double left;
  double middle;  ///< Of its height.
  double width;

  [[nodiscard]] bool meets(const Box& other) const {
    return left < other.left + other.width && other.left < left + width &&
           std::abs(middle - other.middle) < kLineHeight - 1;
  }
};

struct AreaLayout {
  double width;
  double height;
  std::vector<Box> taken = {};  ///< The dots, and then the names.
};

/// The area stretches with the page and the names do not, so they have to be clear at every size.
std::vector<AreaLayout> layouts_of(const std::vector<NamedSpot>& dots) {
  std::vector<AreaLayout> layouts;
  for (const double width : {240, 300, 380, 480, 600, 750, 950}) {
    for (const double height : {190, 265}) {
      AreaLayout& layout = layouts.emplace_back(AreaLayout{width, height});
      for (const auto& [spot, name] : dots)
        layout.taken.push_back({width * spot.across / 100 - 5, height * spot.down / 100, 10});
    }
  }
  return layouts;
}

}  // namespace

void settle_axes(Chart& chart) {
  const auto is_nowhere = [](const Point& p) { return !std::isfinite(p.x) || !std::isfinite(p.y); };
  for (Trace& trace : chart.traces) {
    // The two ends of a range go together.
    if (trace.mark == Mark::kRanges) {
      for (std::size_t i = trace.points.size(); i-- > 0;) {
        if (!is_nowhere(trace.points[i]) && !is_nowhere(trace.upper[i])) continue;
        trace.points.erase(trace.points.begin() + static_cast<std::ptrdiff_t>(i));
        trace.upper.erase(trace.upper.begin() + static_cast<std::ptrdiff_t>(i));
      }
    }
    std::erase_if(trace.points, is_nowhere);
    std::erase_if(trace.upper, is_nowhere);
  }
  std::erase_if(chart.traces, [](const Trace& trace) { return trace.points.empty(); });
  settle(chart.x, chart.traces, &Point::x);
  settle(chart.y, chart.traces, &Point::y);
  if (chart.below) settle(*chart.below, {}, &Point::y);
}

double percent_along(const Axis& axis, double place) {
  constexpr double kFarOutside = 1e5;  // Browsers give up on paths that go much further.
  const double low = axis.min.value();
  return std::clamp(100 * ((place - low) / (axis.max.value() - low)), -kFarOutside, kFarOutside);
}

Spot::Spot(const Point& point, const Axis& x, const Axis& y)
    : across(percent_along(x, point.x)), down(100 - percent_along(y, point.y)) {}

bool Spot::is_in_frame() const noexcept {
  return std::max(std::abs(across - 50), std::abs(down - 50)) <= 50.01;
}

std::vector<bool> labelled_ticks(const Axis& axis, double pixels, bool is_upright) {
  const std::vector<Tick>& ticks = axis.ticks;
  if (axis.of_names) return std::vector(ticks.size(), true);
  const auto size = [&](const Tick& t) {
    return is_upright ? kLineHeight : pixels_of(t.label) + 6;
  };
  const auto have_room = [&](const Tick& a, const Tick& b) {
    const double apart = percent_along(axis, b.at) - percent_along(axis, a.at);
    return pixels * std::abs(apart) / 100 >= (size(a) + size(b)) / 2;
  };
  // Every so many, counting from zero if that is a tick.
  const auto zero = std::ranges::find(ticks, 0.0, &Tick::at);
  const auto anchor = static_cast<std::size_t>(zero == ticks.end() ? 0 : zero - ticks.begin());
  for (std::size_t stride = 1;; ++stride) {
    std::vector<bool> labelled(ticks.size());
    bool fit = true;
    for (std::size_t i = anchor % stride; i < ticks.size(); i += stride) {
      labelled[i] = true;
      fit = fit && (i < stride || have_room(ticks[i - stride], ticks[i]));
    }
    if (fit) return labelled;
  }
}

std::size_t most_lines(const Axis& axis, std::size_t letters) {
  std::size_t most = 1;
  for (const Tick& tick : axis.ticks) {
    std::size_t lines = 1;
    std::size_t used = 0;
    for (std::size_t from = 0; from < tick.label.size();) {
      const std::size_t to = std::min(tick.label.find_first_of(" \n", from), tick.label.size());
      const std::size_t word = display_width(std::string_view(tick.label).substr(from, to - from));
      if (used > 0 && used + word > letters) {
        ++lines;
        used = 0;
      }
      for (used += word; used > letters; used -= letters) ++lines;
      ++used;
      from = to + 1;
    }
    most = std::max(most, lines);
  }
  return most;
}

std::vector<std::optional<Offset>> place_names(const std::vector<NamedSpot>& dots) {
  constexpr double kGap = 9;
  std::vector<AreaLayout> layouts = layouts_of(dots);
  std::vector<std::optional<Offset>> offsets(dots.size());
  for (std::size_t i = 0; i < dots.size(); ++i) {
    const double width = pixels_of(dots[i].name);
    // Level with the dot, then a line above, a line below, and so on; at each, right before left.
    for (int attempt = 0; attempt < 26 && !offsets[i]; ++attempt) {
      const int lines = (attempt + 2) / 4;
      const Offset offset{attempt % 2 == 0 ? kGap : -kGap,
                          kLineHeight * (attempt % 4 < 2 ? lines : -lines)};
      const auto box_in = [&](const AreaLayout& layout) {
        return Box{layout.taken[i].left + 5 + offset.right - (offset.right < 0 ? width : 0),
                   layout.taken[i].middle + offset.down, width};
      };
      const auto is_clear = [&](const AreaLayout& layout) {
        const Box box = box_in(layout);
        return box.left >= 0 && box.left + width <= layout.width && box.middle > 4 &&
               box.middle < layout.height - 4 &&
               std::ranges::none_of(layout.taken, [&](const Box& b) { return b.meets(box); });
      };
      if (!std::ranges::all_of(layouts, is_clear)) continue;
      for (AreaLayout& layout : layouts) layout.taken.push_back(box_in(layout));
      offsets[i] = offset;
    }
  }
  return offsets;
}

}  // namespace forecheck::report
