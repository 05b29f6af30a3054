// The natures that Theorems 19 and 29 are about meet the theorems' definitions.

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>

#include "forecheck/natures/calendar.hpp"
#include "forecheck/natures/segments.hpp"

namespace forecheck {
namespace {

double chance_of(const Nature& nature) {
  double chance = 0;
  nature.distribution({&chance, 1});
  return chance;
}

TEST(BarelyBiased, LeansOnTheShareAlphaOfAnyHorizonAndNoMore) {
  const Calendar calendar = barely_biased(0.3, 0.25, 0);
  std::set<double> seen;
  double leaning = 0;
  for (std::size_t day = 0; day < 1000; ++day) {
    seen.insert(calendar(day, 1000));
    leaning += calendar(day, 1000) == 0.5 ? 0 : 1;
    ASSERT_EQ(leaning, std::ceil(0.3 * static_cast<double>(day + 1)));
  }
  EXPECT_EQ(seen, (std::set{0.25, 0.5, 0.75}));
}

TEST(Segments, KeepOneProbabilityForKDays) {
  IndependentSegments nature(3, 0.6, 0.7, 0);
  nature.start(30);
  double before = 0;
  for (std::size_t day = 0; day < 30; ++day) {
    const double chance = chance_of(nature);
    EXPECT_TRUE(0.6 <= chance && chance <= 0.7);
    EXPECT_EQ(chance == before, day % 3 != 0);
    before = chance;
    nature.observe(day % 2);
  }
}

TEST(Segments, XorTrialsAreFairAndPairwiseIndependentFromFourFlips) {
  constexpr std::size_t kLength = 13;
  std::array<std::array<int, kLength>, kLength> both{};
  XorSegments nature(kLength);
  nature.start(16 * kLength);
  for (unsigned flips = 0; flips < 16; ++flips) {
    std::array<Outcome, kLength> outcomes{};
    unsigned unused = flips | 16U;
    for (Outcome& outcome : outcomes) {
      const double chance = chance_of(nature);
      outcome = static_cast<Outcome>(chance == 0.5 ? unused % 2 : chance);
      if (chance == 0.5) unused /= 2;
      nature.observe(outcome);
    }
    ASSERT_EQ(unused, 1U);
    for (std::size_t i = 0; i < kLength; ++i) {
      for (std::size_t j = 0; j < kLength; ++j) both[i][j] += outcomes[i] * outcomes[j];
    }
  }
  for (std::size_t i = 0; i < kLength; ++i) {
    for (std::size_t j = 0; j < kLength; ++j) EXPECT_EQ(both[i][j], i == j ? 8 : 4);
  }
}

}  // namespace
}  // namespace forecheck
