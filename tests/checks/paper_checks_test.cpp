#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <optional>

#include "forecheck/core/error.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/kinds/probabilities/biased.hpp"
#include "forecheck/kinds/probabilities/segment.hpp"
#include "forecheck/natures/markov.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kPaperTrials = 4000;

Verdict judged(Check&& check, const OwnedRecord& record) {
  Figures figures(record.view());
  RandomStream coins;
  return check.judge(figures, coins);
}

std::unique_ptr<Nature> coin(double chance) {
  return std::make_unique<MarkovNature>(std::vector{chance});
}

double biased_pass_rate(std::optional<Bias> bias, double chance, bool truthful, std::size_t days) {
  const Game game{[=] { return coin(chance); },
                  [=]() -> std::unique_ptr<Forecaster> {
                    if (truthful) return std::make_unique<Truth>(coin(chance));
                    return std::make_unique<Majority>();
                  },
                  [=] { return std::make_unique<BiasedCheck>(bias); }, days, kSeed};
  return static_cast<double>(game.run(0, kPaperTrials).passed) / kPaperTrials;
}

TEST(Biased, ATenthAndATenthNeedsAMillionAndAHalfDays) {
  constexpr Bias kBias{0.1, 0.1};
  EXPECT_EQ(kBias.rows_needed(0.05), 1'497'867);
  EXPECT_LE(kBias.soundness_error(1'497'867), 0.05);
  EXPECT_GT(kBias.soundness_error(1'497'866), 0.05);
}

TEST(Biased, OverOneYearAGuesserPassesThatHalfTheTime) {
  EXPECT_NEAR(biased_pass_rate(Bias{0.1, 0.1}, 0.5, false, 365), 0.5, mean_tolerance(kPaperTrials));
  RandomStream coins(kSeed, Purpose::kSource);
  EXPECT_TRUE(judged(BiasedCheck(Bias{0.1, 0.1}), beta_record(coins, 365)).vacuous);
}

TEST(Biased, ByDefaultAGuesserSeldomBeatsAFairCoinButEasilyALoadedOne) {
  EXPECT_LE(biased_pass_rate({}, 0.5, false, 365), 0.05 + rate_tolerance(0.05, kPaperTrials));
  EXPECT_GT(biased_pass_rate({}, 0.25, false, 365), 0.5 + mean_tolerance(kPaperTrials));
}

TEST(Biased, TheTruthFailsWithinTheSharperBound) {
  constexpr Bias kBias{1, 0.2};
  const double bound = kBias.completeness_error(150);
  EXPECT_LT(bound, kBias.soundness_error(150));
  EXPECT_LE(1 - biased_pass_rate(kBias, 0.7, true, 150),
            bound + rate_tolerance(bound, kPaperTrials));
}

TEST(Biased, NeedsTwentyFourRowsAndSaneParameters) {
  RandomStream coins(kSeed, Purpose::kSource);
  EXPECT_FALSE(judged(BiasedCheck(), beta_record(coins, 23)).statistic);
  EXPECT_TRUE(judged(BiasedCheck(), beta_record(coins, 24)).statistic);
  EXPECT_THROW(BiasedCheck(Bias{1, 0.6}), InputError);
  EXPECT_THROW(BiasedCheck(Bias{0, 0.1}), InputError);
}

TEST(SegmentCheck, CertifiesThePapersDistance) {
  const auto delta = [](double trials, std::size_t segments) {
    return 2 * segment_tolerance(std::vector<Segment>(segments, {.trials = trials}));
  };
  EXPECT_NEAR(delta(2, 10'000), 3.27, 0.005);
  EXPECT_NEAR(delta(10, 1000), 2.06, 0.005);
  EXPECT_NEAR(delta(10, 100'000), 1.90, 0.005);
  EXPECT_NEAR(delta(1000, 100), 0.83, 0.005);
}

/// A hundred segments in which the event always happens.
OwnedRecord certain_segments(std::size_t trials, double forecast) {
  OwnedRecord record{.outcomes = std::vector<Outcome>(100 * trials, 1),
                     .forecasts = std::vector(100 * trials, forecast)};
  for (RowIndex segment = 0; segment < 100; ++segment) {
    record.frame.segments.insert(record.frame.segments.end(), trials, segment);
  }
  return record;
}

TEST(SegmentCheck, ShortSegmentsPassAnyoneAndItSaysSo) {
  EXPECT_TRUE(judged(SegmentCheck(), certain_segments(8, 0)).passed);
  EXPECT_TRUE(judged(SegmentCheck(), certain_segments(64, 0.5)).passed);
  EXPECT_TRUE(judged(SegmentCheck(), certain_segments(64, 0.5)).vacuous);
}

TEST(SegmentCheck, LongSegmentsTellTheTruthFromAHalf) {
  const Verdict truth = judged(SegmentCheck(), certain_segments(1000, 1));
  EXPECT_TRUE(truth.passed);
  EXPECT_FALSE(truth.vacuous);
  EXPECT_FALSE(judged(SegmentCheck(), certain_segments(1000, 0.5)).passed);
}

}  // namespace
}  // namespace forecheck
