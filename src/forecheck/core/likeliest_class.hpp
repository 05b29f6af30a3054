#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

namespace forecheck {

/// The first of several that tie.
[[nodiscard]] inline std::size_t likeliest_class(std::span<const double> forecast) {
  if (forecast.size() == 1) return forecast[0] > 0.5 ? 1 : 0;
  return std::ranges::max_element(forecast) - forecast.begin();
}

}  // namespace forecheck
