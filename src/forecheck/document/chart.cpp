#include "forecheck/document/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "forecheck/core/dates.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::report {

namespace {

std::string number_words(double value) {
  if (std::abs(value) < 1000 || std::abs(value) > 1e15) return fmt::format("{:.4g}", value + 0.0);
  return (value < 0 ? "-" : "") + with_commas(std::llround(std::abs(value)));
}

std::string percent_words(double share) {
  return fmt::format("{:.{}g}%", 100 * share + 0.0, share > 0.99 ? 7 : 4);
}

/// The first days of months, or of years if they are many.
std::vector<Tick> month_ticks(double first, double last) {
  const auto month_of = [](double days) {
    const std::chrono::year_month_day date = date_of(days);
    return 12 * static_cast<int>(date.year()) + static_cast<int>(unsigned{date.month()}) - 1;
  };
  int step = 1;
  for (const int longer : {2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12'000}) {
    if (month_of(last) - month_of(first) > 6 * step) step = longer;
  }
  std::vector<Tick> ticks;
  for (int month = month_of(first) / step * step; month <= month_of(last); month += step) {
    const std::chrono::sys_days day = std::chrono::year(month / 12) / (month % 12 + 1) / 1;
    const auto at = static_cast<double>(day.time_since_epoch().count());
    const std::string words = date_words(at);
    if (at >= first) ticks.push_back({at, words.substr(0, words.size() - (step < 12 ? 3 : 6))});
  }
  return ticks;
}

}  // namespace

std::string Axis::words_at(double place) const {
  if (meaning) return meaning(place);
  if (of_names) {
    return std::ranges::min(ticks, {}, [&](const Tick& tick) { return std::abs(tick.at - place); })
        .label;
  }
  return percent ? percent_words(place) : number_words(place);
}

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

Axis log_odds_axis(std::string title, double least, double most) {
  const auto place = [](double p) { return std::log(p / (1 - p)); };
  Axis axis{std::move(title) + " (log odds)", place(least), place(most)};
  std::vector<double> chances = {0.5};
  for (int power = 1; power <= 9; ++power) {
    const double p = std::pow(10, -power);
    chances.insert(chances.end(), {p, 1 - p});
    if (*axis.max - *axis.min < 7) chances.insert(chances.end(), {3 * p, 1 - 3 * p});
  }
  std::ranges::sort(chances);
  for (const double p : chances) {
    if (least <= p && p <= most) axis.ticks.push_back({place(p), fmt::format("{:.9g}%", 100 * p)});
  }
  axis.meaning = [](double at) { return percent_words(1 / (1 + std::exp(-at))); };
  return axis;
}

Axis date_axis(double first, double last) {
  constexpr double kDaysForMonths = 75;
  Axis axis{.title = "Date", .min = first, .max = last, .meaning = date_words};
  if (last - first >= kDaysForMonths) {
    axis.ticks = month_ticks(first, last);
  } else if (last - first >= 2) {
    const auto step = static_cast<std::int64_t>(std::ceil((last - first) / 5));
    for (auto day = std::llround(std::ceil(first)); static_cast<double>(day) <= last; day += step) {
      axis.ticks.push_back({static_cast<double>(day), date_words(static_cast<double>(day))});
    }
  } else {
    axis.ticks = {{first, date_words(first)}, {last, date_words(last)}};
  }
  return axis;
}

std::vector<Tick> round_ticks(double low, double high, bool percent) {
  const double least_step = (high - low) / 6;
  if (!std::isnormal(least_step) || std::abs(low / least_step) > 1e12) return {};
  const double power = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * power;
  for (const double multiple : {5, 2, 1}) {
    if (multiple * power >= least_step) step = multiple * power;
  }
  std::vector<Tick> ticks;
  for (auto i = std::llround(std::ceil(low / step - 1e-9));
       static_cast<double>(i) <= high / step + 1e-9; ++i) {
    const double at = static_cast<double>(i) * step;
    ticks.push_back({at, percent     ? fmt::format("{:.10g}%", 100 * at)
                         : step >= 1 ? number_words(at)
                                     : fmt::format("{:.12g}", at)});
  }
  return ticks;
}

Axis rate_axis(std::string title) {
  Axis axis{std::move(title), -0.025, 1.025, true};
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
