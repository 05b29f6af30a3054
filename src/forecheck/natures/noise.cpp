#include "forecheck/natures/noise.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace forecheck {

using std::numbers::pi;

namespace {

/// The normal distribution and its density, every so often. Cubics between them are right to seven
/// digits out to five deviations.
constexpr int kNormalReach = 9;
constexpr int kPointsInOne = 64;
const auto kNormalTable = [] {
  std::array<Noise::At, 2 * kNormalReach * kPointsInOne + 1> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    const double z = static_cast<double>(i) / kPointsInOne - kNormalReach;
    table[i] = {std::erfc(-z / std::numbers::sqrt2) / 2, std::exp(-z * z / 2) / std::sqrt(2 * pi)};
  }
  return table;
}();

Noise::At normal_at(double z) noexcept {
  if (!(std::abs(z) < kNormalReach - 1e-9)) return {z > 0 ? 1.0 : 0.0, 0};
  const double place = (z + kNormalReach) * kPointsInOne;
  const int i = static_cast<int>(place);
  const double t = place - i;
  const auto [from, to] = std::pair(kNormalTable[i], kNormalTable[i + 1]);
  const double slope = (to.below - from.below) * kPointsInOne;
  const double cubic = from.density + to.density - 2 * slope;
  const double square = slope - from.density - cubic;
  return {from.below + t * (from.density + t * (square + t * cubic)) / kPointsInOne,
          from.density + t * (2 * square + 3 * t * cubic)};
}

}  // namespace

Noise::Noise(unsigned degrees)
    : degrees_(degrees),
      peak_(degrees == 0 ? 1 / std::sqrt(2 * pi)
                         : std::tgamma((degrees + 1) / 2.0) / std::tgamma(degrees / 2.0) /
                               std::sqrt((degrees - 2) * pi)) {}

double Noise::density(double z) const noexcept {
  if (degrees_ == 0) return peak_ * std::exp(-z * z / 2);
  const double squared_cosine = (degrees_ - 2) / (degrees_ - 2 + z * z);
  double value = degrees_ % 2 == 0 ? peak_ * std::sqrt(squared_cosine) : peak_ * squared_cosine;
  for (unsigned i = 0; i < degrees_ / 2; ++i) value *= squared_cosine;
  return value;
}

/// Abramowitz and Stegun, 26.7.3 and 26.7.4.
Noise::At Noise::at(double z) const noexcept {
  if (degrees_ == 0) return normal_at(z);
  const double inverse = 1 / (degrees_ - 2 + z * z);
  const double squared_cosine = (degrees_ - 2) * inverse;
  double series = 0;
  double term = 1;
  for (unsigned k = 2 + degrees_ % 2; k <= degrees_; k += 2) {
    series += term;
    term *= squared_cosine * ((k - 1.0) / k);
  }
  if (degrees_ % 2 == 0) return {0.5 + z * std::sqrt(inverse) * series / 2, density(z)};
  const double tangent = z / std::sqrt(degrees_ - 2);
  return {0.5 + (std::atan(tangent) + tangent * squared_cosine * series) / pi, density(z)};
}

double Noise::quantile(double level) const noexcept {
  if (level >= 0.5) return level == 0.5 ? 0 : -quantile(1 - level);
  double low = -1 / std::sqrt(level);  // By Chebyshev's inequality.
  double high = 0;
  for (int i = 0; i < 64; ++i) {
    const double middle = std::midpoint(low, high);
    (at(middle).below < level ? low : high) = middle;
  }
  return high;
}

/// Box and Muller (1958), and for Student's t, Bailey (1994).
double Noise::draw(RandomStream& coins) const noexcept {
  const double squared = -2 * std::log(1 - coins.uniform());
  return std::sqrt(degrees_ == 0 ? squared : (degrees_ - 2) * std::expm1(squared / degrees_)) *
         std::cos(2 * pi * coins.uniform());
}

}  // namespace forecheck
