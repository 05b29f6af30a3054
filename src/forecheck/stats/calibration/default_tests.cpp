#include "forecheck/stats/calibration/default_tests.hpp"

#include <boost/math/quadrature/gauss_kronrod.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/tools/toms748_solve.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/ties.hpp"

namespace forecheck {
namespace {

/// Boost would work in long doubles, which is several times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

/// Beyond this many defaults and survivors a beta distribution is normal, and its series are slow.
constexpr double kNearlyNormal = 1e8;

double beta_spread(double a, double b) { return std::sqrt(a * b / (a + b + 1)) / (a + b); }

double beta_below(double a, double b, double x) {
  if (std::min(a, b) > kNearlyNormal) return normal_tail((a / (a + b) - x) / beta_spread(a, b));
  return boost::math::ibeta(a, b, x, InDoubles());
}

double binomial_tail(const DefaultCount& count, double pd) {
  return beta_below(static_cast<double>(count.observed),
                    static_cast<double>(count.rows - count.observed + 1), pd);
}

}  // namespace

double DefaultCount::pd() const noexcept {
  return std::min(expected / static_cast<double>(rows), 1.0);
}

double binomial_p(const DefaultCount& count) {
  return count.observed == 0 ? 1 : binomial_tail(count, count.pd());
}

double jeffreys_p(const DefaultCount& count) {
  return beta_below(static_cast<double>(count.observed) + 0.5,
                    static_cast<double>(count.rows - count.observed) + 0.5, count.pd());
}

double jeffreys_least_pd(const DefaultCount& count, double level) {
  const double a = static_cast<double>(count.observed) + 0.5;
  const double b = static_cast<double>(count.rows - count.observed) + 0.5;
  if (std::min(a, b) > kNearlyNormal)
    return a / (a + b) + normal_quantile(level) * beta_spread(a, b);
  return boost::math::ibeta_inv(a, b, level);
}

double vasicek_p(const DefaultCount& count, double correlation) {
  const double pd = count.pd();
  if (count.observed == 0 || correlation == 0 || pd == 0 || pd == 1) return binomial_p(count);
  const double threshold = normal_quantile(pd);
  const double shared = std::sqrt(correlation);
  const double own = std::sqrt(1 - correlation);
  const auto given_factor = [&](double z) {
    return std::exp(-z * z / 2) *
           binomial_tail(count, normal_tail(-(threshold + shared * z) / own));
  };

  // With many obligors the integrand is nearly a step, at the factor that makes the defaults
  // typical. It gets pieces of its own, so that the quadrature cannot miss it.
  constexpr double kReach = 9;  // Standard deviations, beyond which nothing counts.
  constexpr double kFarthest = 38;
  const auto rows = static_cast<double>(count.rows);
  const double rate = static_cast<double>(count.observed) / (rows + 1);
  const double typical = normal_quantile(rate);
  const double density = std::exp(-typical * typical / 2) / std::sqrt(2 * std::numbers::pi);
  const double step = (own * typical - threshold) / shared;
  const double width = kReach * own / shared * std::sqrt(rate * (1 - rate) / rows) / density;
  const double last = std::clamp(step + kReach, kReach, kFarthest);
  std::array cuts = {-kReach, step - width, step, step + width, last};
  for (double& cut : cuts) cut = std::clamp(cut, -kReach, last);

  using Quadrature = boost::math::quadrature::gauss_kronrod<double, 21>;
  double sum = 0;
  for (std::size_t i = cuts.size() - 1; i > 0; --i) {
    // Each piece is found to within a share of the whole, however little it adds.
    const double floor = sum / (last + kReach);
    const auto lifted = [&](double z) { return given_factor(z) + floor; };
    sum += Quadrature::integrate(lifted, cuts[i - 1], cuts[i], 10, 1e-8) -
           floor * (cuts[i] - cuts[i - 1]);
  }
  return std::clamp(sum / std::sqrt(2 * std::numbers::pi), 0.0, 1.0);
}

double implied_shock(DefaultCount count, double correlation) {
  const auto score = [](double tail) {
    return -normal_quantile(std::clamp(tail, 1e-300, 1 - 1e-9));
  };
  const double at_least = vasicek_p(count, correlation);
  const double above = ++count.observed > count.rows ? 0 : vasicek_p(count, correlation);
  if (at_least - above <= 0.1 * std::min(above, 1 - at_least) || at_least - above < 1e-7)
    return score((at_least + above) / 2);
  // The mean of a standard normal, between the scores of those two tails.
  const auto density = [&](double tail) { return std::exp(-std::pow(score(tail), 2) / 2); };
  return (density(at_least) - density(above)) / (at_least - above) /
         std::sqrt(2 * std::numbers::pi);
}

namespace {

/// The sum of the shocks that PDs so many times as high would imply, in standard deviations.
double lasting_shocks_z(std::span<const DefaultCount> cohorts, double factor, double correlation,
                        double persistence) {
  double sum = 0;
  double variance = 0;
  double with_earlier = 0;
  for (DefaultCount cohort : cohorts) {
    with_earlier *= persistence;
    if (cohort.rows == 0) continue;
    cohort.expected *= factor;
    sum += implied_shock(cohort, correlation);
    variance += 1 + 2 * with_earlier;
    with_earlier += 1;
  }
  return sum / std::sqrt(variance);
}

}  // namespace

double lasting_shocks_p(std::span<const DefaultCount> cohorts, double correlation,
                        double persistence) {
  return normal_tail(lasting_shocks_z(cohorts, 1, correlation, persistence));
}

Interval plausible_factors(std::span<const DefaultCount> cohorts, double correlation,
                           double persistence) {
  DefaultCount all;
  for (const DefaultCount& cohort : cohorts) all.merge(cohort);
  // In logarithms, where the shocks fall nearly in a line. Beyond this reach, any factor may do.
  constexpr double kReach = 4;
  const double middle = std::log(std::max(1.0, static_cast<double>(all.observed)) / all.expected);
  const double least = middle - kReach;
  const double most = std::min(middle + kReach, -std::log(all.pd()));
  const auto factor_at = [&](double z) {
    const auto excess = [&](double log_factor) {
      return lasting_shocks_z(cohorts, std::exp(log_factor), correlation, persistence) - z;
    };
    const std::pair ends(excess(least), excess(most));
    if (ends.first <= 0 || ends.second >= 0) return ends.first <= 0 ? 0 : 1 / all.pd();
    std::uintmax_t tries = 60;
    const auto is_close = [](double a, double b) { return std::abs(a - b) < 5e-4; };
    return std::exp(boost::math::tools::toms748_solve(excess, least, most, ends.first, ends.second,
                                                      is_close, tries)
                        .first);
  };
  const double z = normal_quantile(0.975);
  return {factor_at(z), factor_at(-z)};
}

std::size_t pd_bin(double pd) {
  constexpr double kHalfTie = 0.5 / kTieUnits;
  return std::ranges::upper_bound(kPdEdges, pd + kHalfTie) - kPdEdges.begin();
}

double least_jeffreys_p(const Record& scored) {
  const std::span<const RowIndex> segments = scored.frame.segments;
  const auto grade_of = [&](std::size_t row) {
    return segments.empty() ? pd_bin(scored.forecasts[row]) : segments[row];
  };
  std::vector<DefaultCount> grades(
      1 + (segments.empty() ? kPdEdges.size() : std::ranges::max(segments)));
  std::vector<std::size_t> seen;
  double least = 1;
  for (std::size_t row = 0, cohort = 1; row < scored.rows(); ++cohort) {
    const std::size_t end = scored.frame.timing.cohorts ? scored.step_begin(cohort) : scored.rows();
    for (; row < end; ++row) {
      const std::size_t grade = grade_of(row);
      if (grades[grade].rows == 0) seen.push_back(grade);
      grades[grade].add(scored.forecasts[row], scored.outcomes[row], scored.trials(row));
    }
    for (const std::size_t grade : seen) {
      if (grades[grade].observed > 0) least = std::min(least, jeffreys_p(grades[grade]));
      grades[grade] = {};
    }
    seen.clear();
  }
  return least;
}

}  // namespace forecheck
