#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/document/chart.hpp"

// Where things go on a chart. A page is read at any width, so places are percentages, and whatever
// has a size of its own is given room at the narrowest.

namespace forecheck::report {

/// Gives both axes their ends and their ticks, and drops the points that are nowhere.
void settle_axes(Chart& chart);

/// From 0 at the left or the top, to 100. The axes must be settled.
struct Spot {
  double across;
  double down;

  Spot(const Point& point, const Axis& x, const Axis& y);
  [[nodiscard]] bool is_in_frame() const noexcept;
};

/// From 0 at a settled axis's lower end, to 100.
[[nodiscard]] double percent_along(const Axis& axis, double place);

/// Which ticks are labelled on an axis so many pixels long, so that no labels touch.
[[nodiscard]] std::vector<bool> labelled_ticks(const Axis& axis, double pixels, bool is_upright);

/// How many lines the longest label takes, when wrapped at so many letters.
[[nodiscard]] std::size_t most_lines(const Axis& axis, std::size_t letters);

struct NamedSpot {
  Spot spot;
  std::string name;
};

/// Where a name is written, in pixels from its dot: to the right, or ending to the left.
struct Offset {
  double right;
  double down;
};

/// For each dot, the nearest place where its name covers no other name or dot, if there is one.
[[nodiscard]] std::vector<std::optional<Offset>> place_names(const std::vector<NamedSpot>& dots);

}  // namespace forecheck::report
