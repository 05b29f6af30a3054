#include "forecheck/stats/numerics/distributions.hpp"

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/random/binomial_distribution.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <stdexcept>
#include <utility>

namespace forecheck {
namespace {

using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Sums term(1) - term(2) + ... for a tail probability of Brownian motion.
template <class Term>
double alternating_tail(double x, const Term& term) {
  if (x < 0.15) return 1;  // True to double precision, and here the series converge slowly.
  double sum = 0;
  for (int i = 1; i == 1 || i * x < 10; ++i) sum += (i % 2 == 1 ? 1 : -1) * term(i);
  return std::clamp(sum, 0.0, 1.0);
}

struct Engine {
  using result_type = std::uint64_t;
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  result_type operator()() const { return coins->bits(); }
  RandomStream* coins;
};

}  // namespace

double normal_tail(double z) { return std::erfc(z / std::numbers::sqrt2) / 2; }

double normal_quantile(double probability) {
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * probability, InDoubles());
}

double student_tail(double t, double degrees) {
  // Older versions of Boost pass it on, and it would then read as no evidence.
  if (std::isnan(t)) throw std::domain_error("a t statistic is not a number");
  // Short records ask for these: a finite sum (Abramowitz and Stegun, 26.7.3 and 26.7.4).
  if (degrees <= 30 && degrees == std::floor(degrees) && t <= 3 && t > -1e9) {
    const auto whole = static_cast<int>(degrees);
    const double tangent = t / std::sqrt(degrees);
    const double squared_cosine = 1 / (1 + tangent * tangent);
    double sum = 0;
    double term = 1;
    for (int k = 2 + whole % 2; k <= whole; k += 2) {
      sum += term;
      term *= squared_cosine * (k - 1) / k;
    }
    return whole % 2 == 0
               ? (1 - tangent * std::sqrt(squared_cosine) * sum) / 2
               : 0.5 - (std::atan(tangent) + tangent * squared_cosine * sum) / std::numbers::pi;
  }
  const double beyond =
      boost::math::ibeta(degrees / 2, 0.5, degrees / (degrees + t * t), InDoubles()) / 2;
  return t >= 0 ? beyond : 1 - beyond;
}

double student_beyond(double tail, double degrees) {
  // A large comparison asks for the same few again and again.
  thread_local std::map<std::pair<double, double>, double> known;
  const auto [found, is_new] = known.try_emplace({tail, degrees});
  if (is_new) {
    const double share = boost::math::ibeta_inv(degrees / 2, 0.5, 2 * tail, InDoubles());
    found->second = std::sqrt(degrees * (1 - share) / share);
  }
  return found->second;
}

double chi_squared_tail(double x, std::size_t degrees) {
  return boost::math::gamma_q(static_cast<double>(degrees) / 2, x / 2);
}

double brownian_range_tail(double x) {
  return alternating_tail(x, [x](int i) { return 8 * i * normal_tail(i * x); });
}

double brownian_maximum_tail(double x) {
  return alternating_tail(x, [x](int i) { return 4 * normal_tail((2 * i - 1) * x); });
}

std::int64_t draw_binomial(RandomStream& coins, std::int64_t trials, double chance) {
  if (trials == 1) return coins.draw({&chance, 1});
  Engine engine{&coins};
  return boost::random::binomial_distribution<std::int64_t>(trials, chance)(engine);
}

}  // namespace forecheck
