#pragma once

#include <algorithm>

namespace forecheck {

struct Interval {
  double lower = 0;
  double upper = 0;

  /// Grows to hold the other too.
  void cover(Interval other) noexcept {
    *this = {std::min(lower, other.lower), std::max(upper, other.upper)};
  }
};

}  // namespace forecheck
