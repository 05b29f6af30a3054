#include "forecheck/stats/calibration/distance.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "forecheck/stats/numerics/distributions.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

/// The truth is uniform on (0.2, 0.8), and the forecast `off` from it, either way.
Segment draw_segment(RandomStream& coins, std::int64_t trials, double off) {
  const double truth = 0.2 + 0.6 * coins.uniform();
  return {.forecast = truth + (coins.below(2) == 0 ? off : -off),
          .trials = static_cast<double>(trials),
          .successes = static_cast<double>(draw_binomial(coins, trials, truth))};
}

Interval distance_of(std::span<const Segment> segments) {
  return distance_from_truth(segments, {}, 0.05).value().rms;
}

TEST(Distance, BothMomentClaimsHoldByEnumeration) {
  constexpr double kForecast = 0.35;
  for (int k = 2; k <= 40; ++k) {
    for (const double q : {0.01, 0.2, 0.5, 0.73}) {
      double chance = std::pow(1 - q, k);
      double mean_estimate = 0;
      double mean_gap = 0;
      for (int successes = 0; successes <= k; ++successes) {
        const Segment segment{kForecast, static_cast<double>(k), static_cast<double>(successes)};
        const double estimate = unbiased_squared_error(segment);
        EXPECT_GE(estimate, -1 / (4.0 * (k - 1)) - 1e-15);
        EXPECT_LE(estimate, std::pow(1 - kForecast, 2) + 1e-15);
        mean_estimate += chance * estimate;
        mean_gap += chance * std::abs(q - segment.frequency());
        chance *= (k - successes) / (successes + 1.0) * q / (1 - q);
      }
      EXPECT_NEAR(mean_estimate, std::pow(kForecast - q, 2), 1e-12) << k;
      EXPECT_LE(mean_gap, 1 / (2 * std::sqrt(k))) << k;
    }
  }
}

/// Medians from an independent prototype, to three decimals.
struct Medians {
  std::int64_t trials;
  std::size_t segments;
  double perfect_upper;
  Interval off;
};

/// About half of the runs must fall on each side of the median, give or take its last digit.
void expect_median(const std::vector<double>& runs, double median) {
  double below = 0;
  double above = 0;
  for (const double run : runs) {
    below += run < median - 0.001 ? 1 : 0;
    above += run > median + 0.001 ? 1 : 0;
  }
  EXPECT_LE(std::max(below, above) / static_cast<double>(runs.size()),
            0.5 + mean_tolerance(runs.size()))
      << median;
}

TEST(Distance, HasTheExpectedMedianBounds) {
  for (const Medians& expected :
       {Medians{2, 10'000, 0.088, {0.115, 0.176}}, Medians{10, 1000, 0.088, {0.128, 0.177}},
        Medians{10, 100'000, 0.019, {0.147, 0.152}}, Medians{1000, 100, 0.086, {0.080, 0.221}}}) {
    RandomStream coins(kSeed, Purpose::kSource);
    std::vector<double> perfect_uppers;
    std::vector<double> lowers;
    std::vector<double> uppers;
    std::vector<Segment> segments(expected.segments);
    for (int run = 0; run < (expected.segments > 10'000 ? 50 : 150); ++run) {
      for (Segment& segment : segments) segment = draw_segment(coins, expected.trials, 0);
      perfect_uppers.push_back(distance_of(segments).upper);
      for (Segment& segment : segments) segment = draw_segment(coins, expected.trials, 0.15);
      lowers.push_back(distance_of(segments).lower);
      uppers.push_back(distance_of(segments).upper);
    }
    expect_median(perfect_uppers, expected.perfect_upper);
    expect_median(lowers, expected.off.lower);
    expect_median(uppers, expected.off.upper);
  }
}

TEST(Distance, SeldomMissesHoweverOftenOneLooks) {
  constexpr std::size_t kRuns = 600;
  const double missed = mean_of(kRuns, [](RandomStream& coins) {
    std::vector<Segment> segments;
    while (segments.size() < 200) {
      segments.push_back(draw_segment(coins, static_cast<std::int64_t>(2 + coins.below(19)), 0.15));
      const Interval rms = distance_of(segments);
      if (rms.lower > 0.15 || rms.upper < 0.15) return true;
    }
    return false;
  });
  EXPECT_LE(missed, 0.002 + rate_tolerance(0.002, kRuns));
}

TEST(Distance, CopiedCoinsBreakItsAssumption) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::vector<Segment> copies(2000);
  for (Segment& segment : copies) segment = {0.5, 2, 2.0 * draw_event(coins, 0.5)};
  EXPECT_GT(distance_of(copies).lower, 0.4);
}

TEST(Distance, AFewLongSegmentsGetASingleLook) {
  const std::vector<Segment> segments = {{0.5, 10'000, 6000}, {0.5, 10'000, 4000}};
  const Distance distance = distance_from_truth(segments, {}, 0.05).value();
  EXPECT_FALSE(distance.anytime_valid);
  EXPECT_NEAR(distance.rms.lower, 0.1 - std::sqrt(1 / 40'000.0 / 0.05), 1e-12);
  EXPECT_NEAR(distance.rms.upper, 0.1 + std::sqrt(1 / 40'000.0 / 0.05), 1e-12);
}

TEST(Distance, WidensByHowFarLaterForecastsStrayFromTheFirst) {
  std::vector<Segment> segments(1000, {0.2, 10, 5});
  const Interval steady = distance_of(segments);
  for (Segment& segment : segments) segment.squared_drift = 10 * 0.05 * 0.05;
  EXPECT_NEAR(distance_of(segments).lower, steady.lower - 0.05, 1e-12);
  EXPECT_NEAR(distance_of(segments).upper, steady.upper + 0.05, 1e-12);
}

TEST(Segments, AreGatheredByLabelWithSingleTrialsCounted) {
  const OwnedRecord record{.outcomes = {1, 0, 1, 1, 0},
                           .forecasts = {0.5, 0.2, 0.7, 0.9, 0.2},
                           .frame = {.segments = {2, 0, 2, 1, 0}}};
  const Segments segments = gather_segments(record.view());
  ASSERT_EQ(segments.kept.size(), 2U);
  EXPECT_EQ(segments.too_short, 1U);
  EXPECT_EQ(segments.kept[0].forecast, 0.5);
  EXPECT_EQ(segments.kept[0].successes, 2);
  EXPECT_NEAR(segments.kept[0].squared_drift, 0.04, 1e-12);
}

}  // namespace
}  // namespace forecheck
