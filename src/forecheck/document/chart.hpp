#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

// A chart as plain data, which the page and matplotlib both draw. Every axis is linear there: one
// of logarithms, log odds, dates or names is a linear one with ticks of its own, so a new kind of
// axis needs nothing of either.

namespace forecheck::report {

struct Tick {
  double at;
  std::string label;
};

struct Axis {
  std::string title;
  std::optional<double> min = {};  ///< Chosen to fit the data if empty.
  std::optional<double> max = {};
  bool percent = false;
  std::vector<Tick> ticks = {};
  bool of_names = false;
  /// What a place stands for, where that is not the number itself.
  std::function<std::string(double)> meaning = {};

  /// The value at a place, as a tooltip gives it.
  [[nodiscard]] std::string words_at(double place) const;

  /// Adds a name below those that the axis has, and returns its place.
  double add_name(std::string name);
};

struct Point {
  double x;
  double y;
  std::string label = {};  ///< A tooltip has this, the names of its chart and trace, and x and y.
};

enum class Mark : std::uint8_t {
  kLine,
  kMarkedLine,
  kDots,
  kNamedDots,  ///< With their labels written beside them.
  kGuide,      ///< A dashed line to judge the data by.
  kBand,       ///< The area between `points` and `upper`.
  kRanges,     ///< A stroke from each of `points` to the same one of `upper`.
  kHistogram   ///< An outline to fill, on the chart's `below` axis.
};

/// Colours of Okabe and Ito's palette, which page.css defines. Each has its own shape of dot, so
/// that nothing rests on colour alone.
enum class Ink : std::uint8_t { kBlue, kVermilion, kGreen, kPurple, kOrange, kSky, kBlack, kGrey };

/// How many traces one chart can tell apart.
inline constexpr std::size_t kInks = 6;

struct Trace {
  std::string label;  ///< Left out of the legend if empty.
  Mark mark;
  Ink ink;
  std::vector<Point> points = {};
  std::vector<Point> upper = {};

  /// Adds to a band or to ranges.
  void add_range(Point from, Point to);
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Trace> traces = {};  ///< The first is drawn on top.
  std::optional<Axis> below = {};  ///< A low second panel on the same x axis.

  /// Adds a trace in the next ink.
  Trace& add_trace(std::string label, Mark mark) {
    return traces.emplace_back(Trace{std::move(label), mark, static_cast<Ink>(traces.size())});
  }
  /// Adds a guide across the whole chart, whose other axis must have both its ends set.
  void add_horizontal_guide(std::string label, double at);
  void add_vertical_guide(std::string label, double at);
};

/// For probabilities, which go at their log odds.
[[nodiscard]] Axis log_odds_axis(std::string title, double least, double most);

/// For days since 1970.
[[nodiscard]] Axis date_axis(double first, double last);

/// For those, or else for the numbers of steps.
[[nodiscard]] inline Axis time_axis(bool is_dated, double first, double last) {
  return is_dated ? date_axis(first, last) : Axis{"Step", first, last};
}

/// Round numbers from `low` to `high`, about five of them.
[[nodiscard]] std::vector<Tick> round_ticks(double low, double high, bool percent);

/// From 0 to 100%, with room for a whole dot at either end.
[[nodiscard]] Axis rate_axis(std::string title);

/// Keeps both ends, and each point that is `gap` or more from the last one kept. So a rising curve
/// keeps a bounded number of points, and moves by less than `gap`.
[[nodiscard]] std::vector<Point> thinned(const std::vector<Point>& curve, double gap);

/// At most `most` indices below `count`, evenly spread, with the first and the last among them.
[[nodiscard]] std::vector<std::size_t> spread_indices(std::size_t count, std::size_t most);

}  // namespace forecheck::report
