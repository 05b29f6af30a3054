#include "forecheck/stats/rounds/round_test.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>
#include <vector>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kMostCosines = 128;
constexpr double kRounding = 1e-20;  ///< In a variance, over the squared total.

/// How many of one size some sizes are worth (Kish 1965).
double effective_count(std::span<const double> sizes) {
  const double total = std::reduce(sizes.begin(), sizes.end());
  return total > 0
             ? total * total / std::inner_product(sizes.begin(), sizes.end(), sizes.begin(), 0.0)
             : 0;
}

/// The sums that have rows.
struct FilledSums {
  explicit FilledSums(std::span<const RoundSum> sums) {
    for (std::vector<double>* column : {&gains, &sizes, &stakes}) column->reserve(sums.size());
    for (const RoundSum& sum : sums) {
      if (sum.rows == 0) continue;
      gains.push_back(sum.gain);
      sizes.push_back(sum.rows);
      stakes.push_back(std::max(0.0, sum.worst));
      least_variance += sum.least_variance;
    }
  }

  /// The round that gained most is cut down to the others, or one windfall would drown their gains.
  void cap_largest() {
    const std::size_t largest = std::ranges::max_element(gains) - gains.begin();
    for (std::vector<double>* column : {&gains, &sizes, &stakes}) {
      const double own =
          std::exchange((*column)[largest], -std::numeric_limits<double>::infinity());
      (*column)[largest] = std::min(own, std::ranges::max(*column));
    }
  }

  /// Takes from each gain its rows' share of the total, and returns the total.
  double centre() {
    const double total = std::reduce(gains.begin(), gains.end());
    const double rows = std::reduce(sizes.begin(), sizes.end());
    for (std::size_t i = 0; i < gains.size(); ++i) gains[i] -= total / rows * sizes[i];
    return total;
  }

  /// The variance of the total, from the mean power of some cosines of the centred gains.
  [[nodiscard]] double variance_from(double power) const {
    return power * static_cast<double>(gains.size() - 1) / (1 - 1 / effective_count(sizes));
  }
  [[nodiscard]] double power_of_all() const {
    return std::inner_product(gains.begin(), gains.end(), gains.begin(), 0.0) /
           static_cast<double>(gains.size() - 1);
  }

  std::vector<double> gains;
  std::vector<double> sizes;
  std::vector<double> stakes;
  double least_variance = 0;
};

/// The squares of the first coefficients after the constant in the orthonormal DCT-II, by
/// Clenshaw's recurrence.
std::vector<double> slowest_powers(std::span<const double> series, std::size_t count) {
  constexpr std::size_t kAtOnce = 16;
  const auto size = static_cast<double>(series.size());
  const double first_cosine = std::cos(std::numbers::pi / size);
  std::vector<double> powers;
  for (double before = 1, cosine = first_cosine; powers.size() < count;) {
    std::array<double, kAtOnce> twice{};
    for (double& own : twice) {
      own = 2 * cosine;
      before = std::exchange(cosine, 2 * first_cosine * cosine - before);
    }
    std::array<double, kAtOnce> last{};
    std::array<double, kAtOnce> earlier{};
    for (const double x : series) {
      for (std::size_t k = 0; k < kAtOnce; ++k)
        earlier[k] = std::exchange(last[k], x - earlier[k] + twice[k] * last[k]);
    }
    for (std::size_t k = 0; k < kAtOnce; ++k)
      powers.push_back(std::pow(last[k] - earlier[k], 2) * (1 + twice[k] / 2) / size);
  }
  return powers;
}

/// The long-run power of a centred series, from its slowest cosines (Lazarus, Lewis, Stock and
/// Watson 2018).
struct SlowPower {
  double declared = 0;  ///< From as many as the lead allows.
  double slowest = 0;   ///< From the very slowest, since dependence often goes undeclared.
};

/// `overlap` is the lead less 1, in sums.
SlowPower slow_power(std::span<const double> series, double degrees, double overlap) {
  constexpr std::size_t kFewestForSlowest = 12;
  const std::size_t declared = overlap > 0 ? static_cast<std::size_t>(degrees) : 0;
  std::size_t slowest = 0;
  if (series.size() >= kFewestForSlowest) {
    const double usual = std::floor(0.4 * std::pow(static_cast<double>(series.size()), 2.0 / 3));
    slowest = static_cast<std::size_t>(
        std::max(std::min(degrees / 4, 2 * usual), std::min(degrees, 6.0)));
  }
  if (declared + slowest == 0) return {};
  const std::vector<double> powers =
      slowest_powers(series, std::min(kMostCosines, std::max(declared, slowest)));
  const auto mean_of_first = [&](std::size_t count) {
    const auto first = std::span(powers).first(std::min(count, kMostCosines));
    return count == 0 ? 0
                      : std::reduce(first.begin(), first.end()) / static_cast<double>(first.size());
  };
  return {(1 + 0.25 * std::min(1.0, overlap)) * mean_of_first(declared), mean_of_first(slowest)};
}

/// The one-sided Bayes factor of a t statistic (Gonen, Johnson, Lu and Westfall 2005), mixed over
/// prior variances of one unit's effect size from 16 down to 4^-7.
double log_bayes_factor(double t, double degrees, double units) {
  constexpr std::array kWeights = {1.0, 2.0, 4.0, 4.0, 4.0, 3.0, 2.0, 2.0, 1.0, 1.0};
  constexpr double kAllWeights = 24;
  if (!(t > 1)) return kNoEvidence;  // E is then about 1 at most, and dear to work out.
  std::array<double, kWeights.size()> terms{};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const double k = 1 + units * std::ldexp(16, -2 * static_cast<int>(i));
    const double both_sides =
        (degrees + 1) * (std::log1p(t * t / degrees) - std::log1p(t * t / (degrees * k))) -
        std::log(k);
    const double lean = t * std::sqrt((k - 1) / k * (degrees + 1) / (degrees + t * t / k));
    terms[i] = both_sides / 2 +
               std::log(2 * (1 - student_tail(lean, degrees + 1)) * kWeights[i] / kAllWeights);
  }
  return log_sum_exp(terms);
}

}  // namespace

bool RoundTest::varies() const noexcept { return variance > kRounding * total * total; }

double RoundTest::t() const noexcept { return total / std::sqrt(variance); }

double RoundTest::p_value() const { return student_tail(t(), degrees); }

double RoundTest::usual_log_e() const { return log_bayes_factor(t(), degrees, units); }

double RoundTest::least_mean(double level) const {
  return (total - student_beyond(level / 2, degrees) * std::sqrt(variance)) / rows;
}

double RoundTest::firm_t() const noexcept {
  return (total - bad_luck) /
         std::sqrt(firm_variance + bad_luck * bad_luck + kRounding * total * total);
}

double RoundTest::firm_log_e() const { return log_bayes_factor(firm_t(), degrees, units); }

std::optional<RoundTest> test_rounds(std::span<const RoundSum> sums, const RoundLayout& layout) {
  const auto count = static_cast<double>(
      std::ranges::count_if(sums, [](const RoundSum& sum) { return sum.rows != 0; }));
  const auto per_sum = static_cast<double>(layout.per_sum);
  const auto lead = static_cast<double>(layout.lead);
  const double overlap = (lead - 1) / per_sum;
  if (count < kFewestRounds * (1 + overlap)) return std::nullopt;
  FilledSums filled(sums);
  const double rows = std::reduce(filled.sizes.begin(), filled.sizes.end());
  filled.cap_largest();
  // Rounds with little at stake, as where two forecasters agree, say little of those with much.
  const double stakes = std::reduce(filled.stakes.begin(), filled.stakes.end());
  const double at_stake = stakes > 0 ? effective_count(filled.stakes) : count;
  std::vector<double> staked = filled.sizes;
  for (std::size_t i = 0; i < staked.size() && stakes > 0; ++i)
    staked[i] *= filled.stakes[i] > 0 ? 1 : 0;
  const double effective = std::round(effective_count(staked));
  if (effective < (kFewestRounds - 1) * (1 + overlap)) return std::nullopt;

  RoundTest test{.rows = rows,
                 .total = filled.centre(),
                 .degrees = std::min(effective - 1, std::floor(effective / (1 + overlap))),
                 .units = effective * per_sum / lead,
                 .bad_luck = lead * stakes / at_stake / std::max(1.0, per_sum * at_stake / count)};
  const SlowPower slow =
      layout.serial ? slow_power(filled.gains, test.degrees, overlap) : SlowPower();
  const double power = std::max({filled.power_of_all(), slow.declared, 0.8 * slow.slowest});
  test.variance = std::max(filled.variance_from(power), filled.least_variance);
  // With 0.8 here too, an undeclared AR(0.6) fools it 8% of the time over a thousand looks.
  test.firm_variance = std::max(test.variance, filled.variance_from(slow.slowest));
  return test;
}

double firm_log_e_if_large(std::span<const RoundSum> sums, const RoundLayout& layout) {
  const auto at_most = test_rounds(sums, {layout.lead, layout.per_sum, false});
  if (!at_most || !(at_most->firm_t() > 2)) return kNoEvidence;
  return test_rounds(sums, layout)->firm_log_e();
}

double plain_variance(std::span<const RoundSum> sums) {
  FilledSums filled(sums);
  filled.centre();
  return filled.variance_from(filled.power_of_all());
}

}  // namespace forecheck
