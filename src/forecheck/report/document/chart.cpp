#include "forecheck/report/document/chart.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/core/text.hpp"

namespace forecheck::report {

double Axis::add_name(std::string name) {
  const double at = 0 - static_cast<double>(ticks.size());
  ticks.insert(ticks.begin(), {at, std::move(name)});
  of_names = true;
  min = 0.4 - static_cast<double>(ticks.size());
  max = 0.6;
  return at;
}

void Trace::add_range(Point from, Point to) {
  points.push_back(std::move(from));
  upper.push_back(std::move(to));
}

void Chart::add_horizontal_guide(std::string label, double at) {
  traces.push_back(
      {std::move(label), Mark::kGuide, Ink::kBlack, {{x.min.value(), at}, {x.max.value(), at}}});
}

void Chart::add_vertical_guide(std::string label, double at) {
  traces.push_back(
      {std::move(label), Mark::kGuide, Ink::kBlack, {{at, y.min.value()}, {at, y.max.value()}}});
}

Axis log_axis(std::string title, double least, double most) {
  const double from = std::log10(least);
  const double to = std::log10(most);
  const double margin = std::max(0.03 * (to - from), 0.02);
  Axis axis{std::move(title) + " (log scale)", from - margin, to + margin};
  const std::vector<std::uint64_t> multiples =
      to - from < 2.5 ? std::vector<std::uint64_t>{1, 2, 5} : std::vector<std::uint64_t>{1};
  constexpr std::uint64_t kMillion = 1'000'000;
  for (std::uint64_t power = 1; static_cast<double>(power) <= most; power *= 10) {
    for (const std::uint64_t multiple : multiples) {
      const std::uint64_t count = multiple * power;
      const double at = std::log10(static_cast<double>(count));
      if (at < *axis.min || at > *axis.max) continue;
      axis.ticks.push_back(
          {at, count < kMillion ? with_commas(count) : with_commas(count / kMillion) + "M"});
    }
  }
  if (axis.ticks.empty()) axis.ticks.push_back({to, with_commas(std::llround(most))});
  return axis;
}

Axis rate_axis(std::string title) {
  Axis axis{std::move(title), -0.025, 1.025};
  for (int percent = 0; percent <= 100; percent += 25) {
    axis.ticks.push_back({percent / 100.0, std::to_string(percent) + "%"});
  }
  return axis;
}

std::vector<Point> thinned(const std::vector<Point>& curve, double gap) {
  std::vector<Point> kept;
  for (const Point& point : curve) {
    if (kept.empty() || &point == &curve.back() ||
        std::abs(point.x - kept.back().x) + std::abs(point.y - kept.back().y) >= gap) {
      kept.push_back(point);
    }
  }
  return kept;
}

std::vector<std::size_t> spread_indices(std::size_t count, std::size_t most) {
  std::vector<std::size_t> indices(std::min(count, most));
  for (std::size_t i = 1; i < indices.size(); ++i) {
    indices[i] = i * (count - 1) / (indices.size() - 1);
  }
  return indices;
}

}  // namespace forecheck::report
