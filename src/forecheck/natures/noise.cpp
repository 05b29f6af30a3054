#include "forecheck/natures/noise.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace forecheck {

using std::numbers::pi;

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
  if (degrees_ == 0) return {std::erfc(-z / std::numbers::sqrt2) / 2, density(z)};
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
