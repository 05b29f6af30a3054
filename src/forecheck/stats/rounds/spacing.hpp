#pragma once

#include <span>

namespace forecheck {

/// How a record's dates are spread.
struct DateSpacing {
  double days = 0;  ///< From one step to the next, if that is mostly the same. Otherwise 0.
};

[[nodiscard]] DateSpacing spacing_of(std::span<const double> days);

}  // namespace forecheck
