#include "forecheck/attack/strategy.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

std::vector<double> Round::weights() const {
  constexpr double kDeepest = 500;
  const std::uint32_t least = std::ranges::min(penalties);
  std::vector<double> weights(penalties.size());
  double sum = 0;
  for (std::size_t j = 0; j < weights.size(); ++j) {
    sum += weights[j] = std::exp(-std::min(kDeepest, step * (penalties[j] - least)));
  }
  const double scale = 1 / sum;
  for (double& weight : weights) weight *= scale;
  return weights;
}

const Round& Strategy::draw_round(RandomStream& coins) const {
  double left = coins.uniform();
  for (const Round& round : rounds) {
    left -= round.chance;
    if (left < 0) return round;
  }
  return rounds.back();
}

}  // namespace forecheck
