#include "forecheck/stats/scores/delong.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

/// The paper's definition, pair by pair: the difference of two AUCs, and its variance.
std::array<double, 2> by_every_pair(const std::vector<double>& a, const std::vector<double>& b,
                                    const std::vector<Outcome>& y) {
  const auto ordered = [](double high, double low) {
    return high > low ? 1 : high == low ? 0.5 : 0;
  };
  std::array<std::vector<double>, 2> components;
  for (std::size_t i = 0; i < y.size(); ++i) {
    double sum = 0;
    double others = 0;
    for (std::size_t j = 0; j < y.size(); ++j) {
      if (y[j] == y[i]) continue;
      const auto [event, miss] = y[i] == 1 ? std::pair(i, j) : std::pair(j, i);
      sum += ordered(a[event], a[miss]) - ordered(b[event], b[miss]);
      ++others;
    }
    components[y[i]].push_back(sum / others);
  }
  double mean = 0;
  for (const double v : components[1]) mean += v / static_cast<double>(components[1].size());
  double variance = 0;
  for (const std::vector<double>& side : components) {
    const auto n = static_cast<double>(side.size());
    for (const double v : side) variance += (v - mean) * (v - mean) / (n - 1) / n;
  }
  return {mean, variance};
}

AucEstimate delong_of(const OwnedRecord& record) {
  return delong_auc(RankedRows({record.forecasts, record.outcomes})).value();
}

TEST(Delong, AgreesWithTheDefinitionOnTiedForecasts) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 300);
  std::vector<double> noisy;
  for (double& p : record.forecasts) {
    noisy.push_back(std::round(10 * (p + coins.uniform())) / 20);
    p = std::round(10 * p) / 10;
  }
  const auto [edge, variance] =
      by_every_pair(record.forecasts, std::vector(300, 0.5), record.outcomes);
  EXPECT_NEAR(delong_of(record).value, 0.5 + edge, 1e-12);
  EXPECT_NEAR(delong_of(record).variance, variance, 1e-14);
  EXPECT_NEAR(delong_of(record).interval(0.05).value().lower,
              0.5 + edge - 1.959963985 * std::sqrt(variance), 1e-9);

  const auto [gap, gap_variance] = by_every_pair(record.forecasts, noisy, record.outcomes);
  const AucDifference paired = delong_difference(record.forecasts, noisy, record.outcomes).value();
  EXPECT_NEAR(paired.first, 0.5 + edge, 1e-12);
  EXPECT_NEAR(paired.value(), gap, 1e-12);
  EXPECT_NEAR(paired.variance, gap_variance, 1e-14);
  EXPECT_NEAR(paired.p_value().value(), std::erfc(std::abs(gap) / std::sqrt(2 * gap_variance)),
              1e-9);
  EXPECT_EQ(delong_difference(noisy, noisy, record.outcomes).value().p_value(), 1);
}

TEST(Delong, SeldomCreditsNoiseAndUsuallyCreditsKnowledge) {
  constexpr std::size_t kTrials = 4000;
  const auto credited = [](double scale) {
    return mean_of(kTrials, [scale](RandomStream& coins) {
      return delong_of(beta_record(coins, 200, scale)).interval(0.05).value().lower > 0.5 ? 1 : 0;
    });
  };
  EXPECT_NEAR(credited(0), 0.025, rate_tolerance(0.025, kTrials));
  EXPECT_GT(credited(1), 0.95);
}

TEST(Delong, ClaimsNoCertaintyFromFewRows) {
  OwnedRecord perfect{.outcomes = std::vector<Outcome>(100, 0), .forecasts = std::vector(100, 0.1)};
  EXPECT_FALSE(delong_auc(RankedRows({perfect.forecasts, perfect.outcomes})));
  for (std::size_t events = 1; events <= kFewestForDelong; ++events) {
    perfect.outcomes.push_back(1);
    perfect.forecasts.push_back(0.9);
    EXPECT_EQ(delong_of(perfect).interval(0.05).has_value(), events == kFewestForDelong);
  }
  EXPECT_NEAR(delong_of(perfect).interval(0.05).value().lower, 0.6915, 1e-4);
}

}  // namespace
}  // namespace forecheck
