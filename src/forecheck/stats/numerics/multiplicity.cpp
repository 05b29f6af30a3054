#include "forecheck/stats/numerics/multiplicity.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace forecheck {

double e_bh_threshold(std::span<const double> log_e, double level) {
  std::vector<double> falling(log_e.begin(), log_e.end());
  std::ranges::sort(falling, std::greater());
  const auto claims = static_cast<double>(std::max<std::size_t>(falling.size(), 1));
  const auto needed = [&](std::size_t rank) {
    return std::log(claims / static_cast<double>(rank)) - std::log(level);
  };
  for (std::size_t rank = falling.size(); rank > 1; --rank) {
    if (falling[rank - 1] >= needed(rank)) return needed(rank);
  }
  return needed(1);
}

double bh_threshold(std::vector<double> p_values, double level) {
  std::ranges::sort(p_values);
  const double share = level / static_cast<double>(std::max<std::size_t>(p_values.size(), 1));
  std::size_t rank = std::max<std::size_t>(p_values.size(), 1);
  while (rank > 1 && p_values[rank - 1] > share * static_cast<double>(rank)) --rank;
  return share * static_cast<double>(rank);
}

double holm_threshold(std::vector<double> p_values, double level) {
  std::ranges::sort(p_values);
  std::size_t left = p_values.size();
  for (const double p : p_values) {
    if (left == 1 || p > level / static_cast<double>(left)) break;
    --left;
  }
  return level / static_cast<double>(std::max<std::size_t>(left, 1));
}

}  // namespace forecheck
