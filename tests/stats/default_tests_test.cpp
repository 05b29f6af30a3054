#include "forecheck/stats/calibration/default_tests.hpp"

#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "forecheck/core/owned_record.hpp"

namespace forecheck {
namespace {

DefaultCount defaults_among(std::uint64_t observed, std::uint64_t rows, double pd) {
  return {rows, observed, pd * static_cast<double>(rows)};
}

// The values in these two tests are SciPy's. Vasicek's are by the trapezoid rule on 4e6 points.
TEST(DefaultTests, AgreeWithSciPy) {
  const DefaultCount count = defaults_among(69, 961, 0.050331026);
  EXPECT_NEAR(binomial_p(count), 0.002371285904512973, 1e-14);
  EXPECT_NEAR(jeffreys_p(count), 0.0019264795017609854, 1e-14);
  EXPECT_NEAR(jeffreys_least_pd(count, 0.0019264795017609854), 0.050331026, 1e-12);
  EXPECT_EQ(vasicek_p(count, 0), binomial_p(count));
}

TEST(DefaultTests, VasicekIsAccurateAtTheExtremes) {
  for (const auto& [count, correlation, p] : std::vector<std::tuple<DefaultCount, double, double>>{
           {defaults_among(69, 961, 0.050331026), 0.12, 0.2237846187},
           {defaults_among(300'000, 10'000'000, 0.01), 0.12, 0.05236215677},
           {defaults_among(20, 20, 0.01), 0.3, 1.298744591e-9},
           {defaults_among(1, 500, 1e-4), 0.24, 0.03726642583},
           {defaults_among(80, 1000, 0.01), 0.001, 3.007353582e-38},
           {defaults_among(10, 5000, 0.2), 0.9, 0.5307040437},
           {defaults_among(69, 961, 0.050331026), 1e-14, 0.002371285904512973}}) {
    EXPECT_NEAR(vasicek_p(count, correlation), p, 1e-6 * p) << count.rows << ", " << correlation;
  }
}

TEST(DefaultTests, TakeCertaintyAtItsWord) {
  for (const auto& [count, p] : {std::pair(defaults_among(1, 10, 0), 0.0),
                                 {defaults_among(0, 10, 0), 1.0},
                                 {defaults_among(10, 10, 1), 1.0}}) {
    EXPECT_EQ(binomial_p(count), p);
    EXPECT_EQ(vasicek_p(count, 0.2), p);
  }
}

TEST(DefaultTests, ABinHoldsItsLowerEdge) {
  EXPECT_EQ(pd_bin(0), 0);
  EXPECT_EQ(pd_bin(0.03 - 0.02), pd_bin(0.015));  // That is a hair under 0.01.
  EXPECT_EQ(pd_bin(0.0099) + 1, pd_bin(0.01));
  EXPECT_EQ(pd_bin(1), kPdEdges.size());
}

TEST(DefaultTests, TheLeastPValueIsOverGradesAndCohortsThatHaveADefault) {
  // Alone, the first row has a p-value of 0.013, though it did not default.
  OwnedRecord record{.outcomes = {0, 1, 0, 0, 0}, .forecasts = {1e-4, 0.1, 0.1, 0.1, 0.1}};
  EXPECT_DOUBLE_EQ(least_jeffreys_p(record.view()), jeffreys_p(defaults_among(1, 4, 0.1)));
  record.frame.step_ends = {3, 5};
  record.frame.timing.cohorts = true;
  EXPECT_DOUBLE_EQ(least_jeffreys_p(record.view()), jeffreys_p(defaults_among(1, 2, 0.1)));
  record.frame.segments = {0, 1, 2, 1, 1};
  EXPECT_DOUBLE_EQ(least_jeffreys_p(record.view()), jeffreys_p(defaults_among(1, 1, 0.1)));
  record.outcomes[1] = 0;
  EXPECT_EQ(least_jeffreys_p(record.view()), 1);
}

}  // namespace
}  // namespace forecheck
