#include "forecheck/stats/rounds/spacing.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace forecheck {

DateSpacing spacing_of(std::span<const double> days) {
  if (days.size() < 2) return {};
  std::vector<double> gaps(days.size() - 1);
  for (std::size_t i = 0; i < gaps.size(); ++i) gaps[i] = days[i + 1] - days[i];
  const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
  std::ranges::nth_element(gaps, middle);
  const double usual = *middle;
  // Months differ by a tenth.
  const auto regular =
      std::ranges::count_if(gaps, [&](double gap) { return std::abs(gap - usual) <= usual / 8; });
  if (3 * regular < 2 * std::ssize(gaps)) return {};
  return {usual};
}

}  // namespace forecheck
