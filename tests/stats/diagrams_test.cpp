#include "forecheck/stats/scores/corp.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace forecheck {
namespace {

TEST(Diagrams, TheRocCurveCountsFromTheHighestForecastDown) {
  const std::vector<IsotonicBlock> fit = {{0.1, 0.2, 1, 6}, {0.4, 0.5, 2, 4}, {0.9, 0.9, 5, 6}};
  const std::vector<RocPoint> curve = roc_curve(fit);
  ASSERT_EQ(curve.size(), 4U);
  EXPECT_EQ(curve[0].hit_rate, 0);
  EXPECT_EQ(curve[2].threshold, 0.4);
  EXPECT_EQ(curve[2].false_alarm_rate, 3.0 / 8);
  EXPECT_EQ(curve[2].hit_rate, 7.0 / 8);
  EXPECT_EQ(curve[3].false_alarm_rate, 1);
  EXPECT_TRUE(roc_curve(std::vector<IsotonicBlock>{{0.1, 0.9, 0, 5}}).empty());
}

TEST(Diagrams, TheAreaUnderAMurphyCurveIsTheBrierScore) {
  const std::vector<BandPoint> cells = {
      {.forecast = 0.2, .rows = 10, .lower = 0, .upper = 1, .events = 3},
      {.forecast = 0.7, .rows = 5, .lower = 0, .upper = 1, .events = 4}};
  double area = 0;  // The curve is straight between tenths, so midpoints are exact.
  for (int tenth = 0; tenth < 10; ++tenth) area += elementary_score(cells, (tenth + 0.5) / 10) / 10;
  EXPECT_NEAR(area, (3 * 0.64 + 7 * 0.04 + 4 * 0.09 + 0.49) / 15, 1e-12);
  EXPECT_NEAR(elementary_score(cells, 0.5), 4.0 / 15, 1e-12) << "the share misclassified";
}

}  // namespace
}  // namespace forecheck
