#include "forecheck/stats/scores/mean_scores.hpp"

#include <gtest/gtest.h>

#include "forecheck/core/owned_record.hpp"

namespace forecheck {
namespace {

TEST(TopLabel, JudgesTheLikeliestClassAndTheFirstOfATie) {
  OwnedRecord record{.kind = Kind::categories(3),
                     .outcomes = {0, 2, 1},
                     .forecasts = {0.7, 0.2, 0.1, 0.1, 0.15, 0.75, 0.4, 0.4, 0.2}};
  const TopLabel plain = top_label(record.view());
  EXPECT_DOUBLE_EQ(plain.accuracy, 2.0 / 3);
  EXPECT_DOUBLE_EQ(plain.confidence, 1.85 / 3);
  EXPECT_DOUBLE_EQ(plain.ece, (0.55 + 0.4) / 3);
  record.frame.weights = {1, 1, 2};
  EXPECT_DOUBLE_EQ(top_label(record.view()).accuracy, 0.5);
}

TEST(TopLabel, TakesTwoClassesAsOneNumber) {
  const OwnedRecord record{
      .kind = Kind::categories(2), .outcomes = {0, 1, 1}, .forecasts = {0.1, 0.9, 0.5}};
  EXPECT_DOUBLE_EQ(top_label(record.view()).accuracy, 2.0 / 3);
  EXPECT_NEAR(top_label(record.view()).ece, (0.2 + 0.5) / 3, 1e-15);
}

}  // namespace
}  // namespace forecheck
