#include "forecheck/stats/numerics/law.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <boost/math/quadrature/gauss.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/special_functions/log1p.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "forecheck/stats/numerics/distributions.hpp"

namespace forecheck::amount {
namespace {

namespace policies = boost::math::policies;
using InDoubles = policies::policy<policies::promote_double<false>,
                                   policies::overflow_error<policies::ignore_error>,
                                   policies::evaluation_error<policies::ignore_error>>;
using Student = boost::math::students_t_distribution<double, InDoubles>;
using Type = Form::Type;

constexpr double kBoundless = std::numeric_limits<double>::infinity();
constexpr double kLogRootTwoPi = 0.91893853320467274178;

double normal_cdf(double z) { return normal_tail(-z); }
double log_gamma(double x) { return boost::math::lgamma(x, InDoubles()); }
double softplus(double z) { return std::max(z, 0.0) + std::log1p(std::exp(-std::abs(z))); }

double student_log_density(double z, double degrees) {
  return -std::log(std::sqrt(degrees) * boost::math::beta(0.5, degrees / 2, InDoubles())) -
         (degrees + 1) / 2 * std::log1p(z * z / degrees);
}

/// Of Gamma(size + x) over Gamma(size). For a large size the two logarithms would cancel.
double log_rising(double size, double x) {
  constexpr double kLarge = 1e5;
  if (size < kLarge) return log_gamma(size + x) - log_gamma(size);
  return (size - 0.5) * std::log1p(x / size) + x * (std::log(size + x) - 1) -
         x / (12 * size * (size + x));
}

/// Of normal_cdf(z), far beyond where that underflows.
double log_normal_cdf(double z) {
  if (z > -30) return std::log(normal_cdf(z));
  const double w = 1 / (z * z);
  return -z * z / 2 - kLogRootTwoPi - std::log(-z) + std::log1p(-w * (1 - 3 * w * (1 - 5 * w)));
}

/// Pr[X > x] for Beta(a, b), where x = (1 + excess) a / (a + b), or for Gamma(a) if b is infinite.
/// Both are large, so the density is nearly normal, and a fixed Gauss rule integrates its tail.
/// Boost would take time that grows with them.
double large_beta_tail(double a, double b, double excess) {
  const double ratio = a / b;
  const double sd = 1 / std::sqrt(a * (1 + ratio));
  const double z = excess / sd;
  if (std::abs(z) > 25) return z < 0 ? 1 : 0;
  const auto density = [&](double at) {
    using boost::math::log1pmx;
    const double other = -at * ratio;
    return std::exp(a * log1pmx(at, InDoubles()) +
                    (ratio > 0 ? b * log1pmx(other, InDoubles()) : 0)) /
           ((1 + at) * (1 + other));
  };
  const double end = std::copysign(sd * std::sqrt(z * z + 120), z);
  const double tail = boost::math::quadrature::gauss<double, 30>::integrate(
      density, std::min(excess, end), std::max(excess, end));
  const auto stirling = [](double n) { return (1 - 1 / (30 * n * n)) / (12 * n); };
  const double share =
      tail / sd * std::exp(stirling(a + b) - stirling(a) - stirling(b) - kLogRootTwoPi);
  return std::signbit(z) ? 1 - share : share;
}

/// A size of infinity is Poisson's law.
double count_cdf(double x, double mean, double size) {
  if (x < 0) return 0;
  if (mean == 0 || x == kBoundless) return 1;
  constexpr double kLarge = 2000;
  if (const double next = std::floor(x) + 1; std::min(next, size) > kLarge)
    return large_beta_tail(next, size, (mean - next) / (next * (1 + mean / size)));
  if (size == kBoundless) return boost::math::gamma_q(std::floor(x) + 1, mean, InDoubles());
  // Far above the size, Boost's fraction loses digits. Two terms of DiDonato and Morris's (1992)
  // expansion then leave under 1e-14.
  if (const double count = std::floor(x) + (size + 1) / 2;
      count * count > 1e6 * std::pow(size + 1, 3)) {
    const double point = count * std::log1p(size / mean);
    const double second = size * (size * size - 1) / (24 * count * count);
    return (boost::math::gamma_p(size, point, InDoubles()) +
            second * boost::math::gamma_p(size + 2, point, InDoubles())) /
           (1 + second);
  }
  // Whichever chance is the smaller keeps its digits.
  if (size < mean)
    return boost::math::ibeta(size, std::floor(x) + 1, size / (size + mean), InDoubles());
  return boost::math::ibetac(std::floor(x) + 1, size, mean / (size + mean), InDoubles());
}

/// A count's quantile is the next whole number from a point within `doubt` of `cut`.
struct Guess {
  double cut;
  double doubt;
};

Guess guess_count_quantile(double level, double mean, double size) {
  if (mean == 0) return {0, 0};
  constexpr double kRounding = 1e-13;
  const double sd = std::sqrt(mean + mean * mean / size);
  const double z = probit(level);
  // Far above its size, a negative binomial is a gamma law, times 1 - O(size^3 / count^2).
  if (mean > size * size + 1000) {
    const double count =
        boost::math::gamma_p_inv(size, level, InDoubles()) / std::log1p(size / mean);
    return {count - (size + 1) / 2,
            (size * size + 1) / count + kRounding * count / std::min({size, 1 - level, 0.1})};
  }
  // Cornish and Fisher's expansion to the fourth cumulant, with Sheppard's correction. The doubt is
  // twice Giles's (2016) bound for Poisson's law, and far above the next term for the gamma law.
  const double skew = (1 + 2 * mean / size) / sd;
  const double kurtosis = 6 / size + 1 / (sd * sd);
  if (skew * (1 + std::abs(z)) < 0.5) {
    return {mean - 0.5 - z / (24 * sd) +
                sd * (z + skew * (z * z - 1) / 6 + kurtosis * z * (z * z - 3) / 24 -
                      skew * skew * z * (2 * z * z - 5) / 36),
            kRounding * mean + sd * skew * skew * skew * (1 + z * z) * (1 + z * z) / 20};
  }
  // Wilson and Hilferty (1931), for the gamma law with the same two moments. It is only a start.
  const double third = sd / mean / 3;
  return {mean * std::pow(std::max(0.0, 1 + third * (z - third)), 3) - 0.5, 1 + sd / 4};
}

}  // namespace

double probit(double level) {
  if (level <= 0 || level >= 1) return level <= 0 ? -kBoundless : kBoundless;
  return -std::numbers::sqrt2 * boost::math::erfc_inv(2 * level, InDoubles());
}

double binomial_cdf(double events, double trials, double chance) {
  if (events >= trials) return 1;
  return boost::math::ibetac(events + 1, trials - events, chance, InDoubles());
}

Law::Law(const Form& form, std::span<const double> parameters)
    : form_(&form),
      centre_(parameters[0]),
      scale_(parameters.size() > 1 ? parameters[1] : kBoundless),
      degrees_(parameters.back()) {}

/// Undoing a transform must not move an amount off the floor, or off a whole number.
double Law::plain(double y) const {
  if (form_->transform == Transform::kNone) return y;
  const double x = untransformed(y, form_->transform);
  const double near = is_of_counts()                                    ? std::round(x)
                      : std::abs(x - form_->floor) < form_->ceiling - x ? form_->floor
                                                                        : form_->ceiling;
  return std::abs(x - near) <= 1e-12 * std::abs(x) ? near : x;
}

double Law::plain_cdf(double x) const {
  if (is_of_counts()) return count_cdf(x, centre_, scale_);
  if (form_->type == Type::kGamma)
    return x > 0 ? boost::math::gamma_p(centre_, scale_ * x, InDoubles()) : 0;
  if (form_->type == Type::kLognormal)
    return x > 0 ? normal_cdf((std::log(x) - centre_) / scale_) : 0;
  const double z = (x - centre_) / scale_;
  if (form_->type == Type::kNormal) return normal_cdf(z);
  return form_->type == Type::kLogistic ? 1 / (1 + std::exp(-z)) : cdf(Student(degrees_), z);
}

double Law::count_quantile(double level) const {
  const auto [cut, doubt] = guess_count_quantile(level, centre_, scale_);
  if (std::ceil(cut - doubt) == std::ceil(cut + doubt)) return std::max(0.0, std::ceil(cut));
  double high = std::max(0.0, std::ceil(cut));
  double at_high = plain_cdf(high) - level;
  double low = high;
  double at_low = at_high;
  for (double stride = 1 + std::floor(std::min(high, 4 * doubt) / 64); at_high < 0 || at_low >= 0;
       stride *= 4) {
    if (at_high < 0) {
      low = std::exchange(high, high + stride);
      at_low = std::exchange(at_high, plain_cdf(high) - level);
    } else {
      high = std::exchange(low, std::max(-1.0, low - stride));
      at_high = std::exchange(at_low, plain_cdf(low) - level);
    }
  }
  // False position, in the Illinois form, takes a few steps whatever the mean.
  for (int side = 0; low + 1 < high - high * 1e-15;) {
    const double middle = std::clamp(std::round(std::lerp(low, high, at_low / (at_low - at_high))),
                                     low + 1, high - 1);
    const double there = plain_cdf(middle) - level;
    (there < 0 ? low : high) = middle;
    (there < 0 ? at_low : at_high) = there;
    if (std::exchange(side, there < 0 ? -1 : 1) == (there < 0 ? -1 : 1))
      (there < 0 ? at_high : at_low) /= 2;
  }
  return high;
}

double Law::plain_quantile(double level) const {
  if (is_of_counts()) return count_quantile(level);
  if (form_->type == Type::kGamma)
    return boost::math::gamma_p_inv(centre_, level, InDoubles()) / scale_;
  if (form_->type == Type::kLogistic) return centre_ + scale_ * std::log(level / (1 - level));
  if (form_->type == Type::kStudent)
    return centre_ + scale_ * boost::math::quantile(Student(degrees_), level);
  const double normal = centre_ + scale_ * probit(level);
  return form_->type == Type::kNormal ? normal : std::exp(normal);
}

double Law::plain_log_density(double x) const {
  if (is_of_counts()) {
    if (x < 0 || x != std::floor(x)) return -kBoundless;
    if (centre_ == 0) return x == 0 ? 0 : -kBoundless;
    if (form_->type == Type::kPoisson) return x * std::log(centre_) - centre_ - log_gamma(x + 1);
    return log_rising(scale_, x) - log_gamma(x + 1) - scale_ * std::log1p(centre_ / scale_) -
           x * std::log1p(scale_ / centre_);
  }
  if (form_->type == Type::kGamma) {
    if (x < 0) return -kBoundless;
    return (centre_ == 1 ? 0 : (centre_ - 1) * std::log(scale_ * x)) + std::log(scale_) -
           scale_ * x - log_gamma(centre_);
  }
  if (form_->type == Type::kLognormal) {
    if (x <= 0) return -kBoundless;
    const double z = (std::log(x) - centre_) / scale_;
    return -z * z / 2 - kLogRootTwoPi - std::log(scale_ * x);
  }
  const double z = (x - centre_) / scale_;
  if (form_->type == Type::kNormal) return -z * z / 2 - kLogRootTwoPi - std::log(scale_);
  if (form_->type == Type::kLogistic) return -softplus(z) - softplus(-z) - std::log(scale_);
  return student_log_density(z, degrees_) - std::log(scale_);
}

Interval Law::ranks(double y) const {
  const double x = plain(y);
  if (x < form_->floor) return {0, 0};
  if (x >= form_->ceiling)
    return {x > form_->ceiling ? 1 : plain_cdf(is_of_counts() ? std::ceil(x) - 1 : x), 1};
  const double at_most = plain_cdf(x);
  if (x == form_->floor) return {0, at_most};
  return {is_of_counts() && x == std::floor(x) ? plain_cdf(x - 1) : at_most, at_most};
}

double Law::judged(double x) const {
  return transformed(std::clamp(x, form_->floor, form_->ceiling), form_->transform);
}

double Law::quantile(double level) const { return judged(plain_quantile(level)); }

std::vector<Law::Atom> Law::atoms() const {
  constexpr double kFurthest = 6;
  constexpr double kSlice = 1.0 / 48;
  constexpr int kMostCountsListed = 8;  // In one slice.
  std::vector<Atom> atoms;
  double reached = 0;
  double last = is_of_counts() ? count_quantile(normal_cdf(-kFurthest)) - 1 : 0;
  for (int i = 0; i * kSlice < 2 * kFurthest; ++i) {
    double next = normal_cdf((i + 1) * kSlice - kFurthest);
    if (next <= reached) continue;
    if (is_of_counts()) {
      const double first = last + 1;
      last = count_quantile(next);
      next = plain_cdf(last);
      if (last - first < kMostCountsListed) {
        for (int k = 0; first + k <= last; ++k)
          atoms.push_back({judged(first + k), plain_cdf(first + k)});
      } else {
        atoms.push_back({judged((first + last) / 2), next});
      }
    } else {
      atoms.push_back({quantile((reached + next) / 2), next});
    }
    reached = next;
  }
  atoms.back().level = 1;  // Then its slopes far out are those of every other loss.
  return atoms;
}

double Law::log_score(double y) const {
  const double x = plain(y);
  if (x < form_->floor) return kBoundless;
  if (x >= form_->ceiling) return -std::log(1 - ranks(y).lower);
  if (x == form_->floor && form_->type == Type::kNormal)
    return -log_normal_cdf((x - centre_) / scale_);
  if (x == form_->floor && form_->type == Type::kLogistic) return softplus((centre_ - x) / scale_);
  if (x == form_->floor && (x != 0 || !is_of_counts())) return -std::log(plain_cdf(x));
  const double score = -plain_log_density(x);
  if (is_of_counts() || form_->transform == Transform::kNone) return score;
  return score - (form_->transform == Transform::kLog1p ? y : std::log(2 * y));
}

bool Law::has_closed_crps() const noexcept {
  const bool is_skewed = form_->type >= Type::kGamma || form_->type == Type::kLognormal;
  return form_->transform == Transform::kNone &&
         (!is_skewed || (form_->floor <= 0 && form_->ceiling == kBoundless));
}

double Law::half_gini() const {
  using boost::math::beta;
  if (form_->type == Type::kNormal) return scale_ * std::numbers::inv_sqrtpi;
  if (form_->type == Type::kLogistic) return scale_;
  if (form_->type == Type::kGamma) return 1 / (scale_ * beta(0.5, centre_, InDoubles()));
  if (form_->type == Type::kLognormal)
    return std::exp(centre_ + scale_ * scale_ / 2) * std::erf(scale_ / 2);
  if (form_->type == Type::kStudent) {
    return scale_ * 2 * std::sqrt(degrees_) / (degrees_ - 1) *
           beta(0.5, degrees_ - 0.5, InDoubles()) /
           std::pow(beta(0.5, degrees_ / 2, InDoubles()), 2);
  }
  // E|X - X'| is the integral over (0, pi) of (1 - |phi(t)|^2) / (pi (1 - cos t)), for the
  // characteristic function phi. In s = ln tan(t / 2) it is smooth and falls away at both ends, so
  // the trapezoid rule is good to about nine digits.
  constexpr double kStride = 0.22;
  constexpr double kReach = 22;
  const double variance = centre_ + centre_ * centre_ / scale_;
  const double first = -kReach - std::log1p(variance) / 2;
  double sum = 0;
  for (int i = 0; first + i * kStride < kReach; ++i) {
    const double u = std::exp(first + i * kStride);
    const double spread = 4 * variance * u * u / (1 + u * u);
    sum -= std::expm1(scale_ == kBoundless ? -spread : -scale_ * std::log1p(spread / scale_)) / u;
  }
  return sum * kStride / (2 * std::numbers::pi);
}

double Law::squared_cdf_integral(double z) const {
  if (form_->type == Type::kLogistic) return softplus(z) - 1 / (1 + std::exp(-z));
  if (form_->type == Type::kNormal) {
    const double below = normal_cdf(z);
    return below * (z * below + 2 * std::exp(-z * z / 2 - kLogRootTwoPi)) -
           normal_cdf(std::numbers::sqrt2 * z) * std::numbers::inv_sqrtpi;
  }
  const double below = cdf(Student(degrees_), z);
  const double density = std::exp(student_log_density(z, degrees_));
  return below * (z * below + 2 * density * (degrees_ + z * z) / (degrees_ - 1)) -
         half_gini() / scale_ * cdf(Student(2 * degrees_ - 1), z * std::sqrt(2 - 1 / degrees_));
}

double Law::crps(double y, double half_gini) const {
  if (is_of_counts()) {
    // The part of the mean that lies at or below y.
    const double part = centre_ * count_cdf(y - 1, centre_ + centre_ / scale_, scale_ + 1);
    return std::max(0.0, y * (2 * plain_cdf(y) - 1) + centre_ - 2 * part - half_gini);
  }
  if (form_->type == Type::kGamma) {
    const double share = y > 0 ? boost::math::gamma_p(centre_ + 1, scale_ * y, InDoubles()) : 0;
    return y * (2 * plain_cdf(y) - 1) + centre_ / scale_ * (1 - 2 * share) - half_gini;
  }
  if (form_->type == Type::kLognormal) {
    const double share = y > 0 ? normal_cdf((std::log(y) - centre_) / scale_ - scale_) : 0;
    return y * (2 * plain_cdf(y) - 1) + std::exp(centre_ + scale_ * scale_ / 2) * (1 - 2 * share) -
           half_gini;
  }
  const double held = std::clamp(y, form_->floor, form_->ceiling);
  const auto beyond = [&](double z) { return std::isfinite(z) ? squared_cdf_integral(z) : 0; };
  const double z = (held - centre_) / scale_;
  if (form_->type == Type::kNormal && is_unbounded())
    return scale_ *
               (z * std::erf(z / std::numbers::sqrt2) + 2 * std::exp(-z * z / 2 - kLogRootTwoPi)) -
           half_gini;
  return scale_ * (beyond(z) - beyond((form_->floor - centre_) / scale_) + beyond(-z) -
                   beyond((centre_ - form_->ceiling) / scale_)) +
         std::abs(held - y);
}

/// The slope is twice the difference of the two distributions, which cross once, if at all.
std::optional<Interval> Law::excess_over(const Law& other, double of_half_gini) const {
  const Type type = form_->type;
  const bool has_one_shape = type == Type::kNormal || type == Type::kLogistic ||
                             (type == Type::kStudent && degrees_ == other.degrees_);
  if (type != other.form_->type || !has_one_shape || !is_unbounded() || !other.is_unbounded())
    return std::nullopt;
  const double shift = std::abs(centre_ - other.centre_);
  Interval could{-shift - of_half_gini, shift - of_half_gini};
  const double stretch = (scale_ - other.scale_) / scale_;
  if (const double crossing = centre_ + shift / stretch; std::abs(crossing) < kLargestAmount) {
    const double there = stretch * crps(crossing, half_gini());
    could.cover({there, there});
  }
  return could;
}

}  // namespace forecheck::amount
