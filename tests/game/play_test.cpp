#include "forecheck/game/play.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "forecheck/core/parallel.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/kinds/probabilities/classical_check.hpp"
#include "forecheck/natures/markov.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

std::unique_ptr<Nature> sticky() { return std::make_unique<MarkovNature>(std::vector{0.2, 0.7}); }

TEST(Play, DrawsFromTheNatureWhileTheTruthForecastsIt) {
  Truth truth(sticky());
  const OwnedRecord record = play(*sticky(), truth, 100'000, kSeed, 0);
  std::array<std::size_t, 2> days{};
  std::array<double, 2> events{};
  for (std::size_t day = 1; day < record.outcomes.size(); ++day) {
    const Outcome last = record.outcomes[day - 1];
    ASSERT_EQ(record.forecasts[day], last == 1 ? 0.7 : 0.2);
    ++days[last];
    events[last] += record.outcomes[day];
  }
  EXPECT_NEAR(events[0] / static_cast<double>(days[0]), 0.2, mean_tolerance(days[0]));
  EXPECT_NEAR(events[1] / static_cast<double>(days[1]), 0.7, mean_tolerance(days[1]));
}

TEST(Play, AForecastersCoinsLeaveTheOutcomesAlone) {
  FosterVohra with_coins;
  BaseRate without;
  const OwnedRecord first = play(*sticky(), with_coins, 200, kSeed, 3);
  EXPECT_EQ(first.outcomes, play(*sticky(), without, 200, kSeed, 3).outcomes);
  EXPECT_EQ(first.forecasts, play(*sticky(), with_coins, 200, kSeed, 3).forecasts);
  EXPECT_NE(first.outcomes, play(*sticky(), with_coins, 200, kSeed, 4).outcomes);
}

TEST(Trials, TallyTheSameHoweverTheyAreSharedOut) {
  const Game game{sticky, [] { return std::make_unique<FosterVohra>(); },
                  [] { return std::make_unique<ClassicalCheck>(Classical::kSpiegelhalter); }, 100,
                  kSeed};
  const Tally whole = game.run(0, 300);
  Tally parts;
  run_on_threads(1, [&] { parts = game.run(0, 77); });
  parts.merge(game.run(77, 300));
  EXPECT_EQ(parts.trials, 300U);
  EXPECT_EQ(parts.passed, whole.passed);
  EXPECT_GT(whole.passed, 0U);
  EXPECT_LT(whole.passed, 300U);
}

void expect_blind_until_the_lead_has_passed(Forecaster&& forecaster) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 300);
  make_steps(record, 5);
  record.frame.timing.lead = 3;
  const std::vector<double> before = stand_in(forecaster, record.view(), {});
  constexpr std::ptrdiff_t kFirstChanged = 50;
  for (std::size_t row = kFirstChanged; row < 300; ++row) record.outcomes[row] ^= 1U;
  const std::vector<double> after = stand_in(forecaster, record.view(), {});
  EXPECT_NE(before, after);
  EXPECT_GE(std::ranges::mismatch(before, after).in1 - before.begin(), kFirstChanged + 15);
}

TEST(StandIn, SeesNoOutcomeEarlierThanTheRecordsForecasterCould) {
  expect_blind_until_the_lead_has_passed(Majority());
  expect_blind_until_the_lead_has_passed(BaseRate());
  expect_blind_until_the_lead_has_passed(Persistence());
  expect_blind_until_the_lead_has_passed(FosterVohra());
  expect_blind_until_the_lead_has_passed(Defensive());
}

TEST(StandIn, IsSilentOnTheSameRowsAndLearnsFromThem) {
  const OwnedRecord record{.outcomes = {1, 1, 0}, .forecasts = {0.1, kNoForecast, 0.1}};
  BaseRate forecaster;
  const std::vector<double> forecasts = stand_in(forecaster, record.view(), {});
  EXPECT_TRUE(std::isnan(forecasts[1]));
  EXPECT_DOUBLE_EQ(forecasts[2], 2.5 / 3);
}

}  // namespace
}  // namespace forecheck
