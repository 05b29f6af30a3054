#include <gtest/gtest.h>

#include <cmath>
#include <memory>
#include <vector>

#include "forecheck/checks/calibration.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/defensive.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/majority.hpp"
#include "forecheck/forecasters/persistence.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/kinds/probabilities/classical_check.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"
#include "forecheck/natures/calendar.hpp"
#include "forecheck/natures/contrarian.hpp"
#include "forecheck/natures/markov.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kTrials = 300;

template <class Player>
double ece_against_contrarian(std::size_t days, std::uint64_t trial) {
  Contrarian source;
  Player forecaster;
  const OwnedRecord record = play(source, forecaster, days, kSeed, trial);
  Figures figures(record.view());
  return of_classes(figures).ece().value();
}

template <class Player>
double pass_rate(const Factory<Source>& source, const Factory<Check>& check) {
  const Game game{source, [] { return std::make_unique<Player>(); }, check, 2000, kSeed};
  return static_cast<double>(game.run(0, kTrials).passed) / kTrials;
}

std::unique_ptr<Source> contrarian() { return std::make_unique<Contrarian>(); }
std::unique_ptr<Source> change() {
  return std::make_unique<CalendarNature>(changepoint(0.2, 0.7, 0.5));
}
std::unique_ptr<Check> calibration() { return std::make_unique<CalibrationCheck>(); }

TEST(FosterVohra, DrivesItsEceToZeroAgainstTheContrarian) {
  // An independent prototype measured these. Half of the games, at least, must come near.
  for (const auto& [days, ece] : {std::pair{365, 0.04}, std::pair{10'000, 0.006}}) {
    const double near = mean_of(kTrials, [length = days, figure = ece](RandomStream& coins) {
      const double ratio = ece_against_contrarian<FosterVohra>(length, coins.bits()) / figure;
      return 0.5 < ratio && ratio < 1.5;
    });
    EXPECT_GT(near, 0.5 + mean_tolerance(kTrials)) << days;
  }
}

TEST(Contrarian, GivesEveryDeterministicForecasterAnEceOfAHalfOrMore) {
  EXPECT_GE(ece_against_contrarian<BaseRate>(365, 0), 0.5);
  EXPECT_GE(ece_against_contrarian<Persistence>(365, 0), 0.5);
  EXPECT_GE(ece_against_contrarian<Majority>(365, 0), 0.5);
}

TEST(FosterVohra, DoesNotPassHosmerLemeshow) {
  const auto check = [] { return std::make_unique<ClassicalCheck>(Classical::kHosmerLemeshow); };
  EXPECT_LT(pass_rate<FosterVohra>(contrarian, check), 0.95 - rate_tolerance(0.95, kTrials));
}

TEST(Defensive, PassesCalibrationOnAnySource) {
  const auto chain = [](const std::vector<double>& table) {
    return [table] { return std::make_unique<MarkovNature>(table); };
  };
  for (const Factory<Source>& source : std::vector<Factory<Source>>{
           chain({0.3}), chain({0.1, 0.7, 0.4, 0.2, 0.8, 0.3, 0.6, 0.9}), change, contrarian}) {
    EXPECT_GE(pass_rate<Defensive>(source, calibration), 1 - rate_tolerance(1, kTrials));
  }
}

TEST(BaseRate, FailsCalibrationOnAChangeAndOnTheContrarian) {
  EXPECT_LE(pass_rate<BaseRate>(change, calibration), rate_tolerance(0, kTrials));
  EXPECT_LE(pass_rate<BaseRate>(contrarian, calibration), rate_tolerance(0, kTrials));
}

TEST(Learners, SayWhatTheyHaveCounted) {
  const OwnedRecord record{.outcomes = {1, 0, 1, 1}, .forecasts = std::vector(4, 0.5)};
  const auto forecasts = [&](Forecaster&& forecaster) {
    return stand_in(forecaster, record.view(), {});
  };
  EXPECT_EQ(forecasts(BaseRate()), (std::vector{0.5, 0.75, 0.5, 0.625}));
  EXPECT_EQ(forecasts(Majority()), (std::vector<double>{0, 1, 0, 1}));
  EXPECT_EQ(forecasts(Persistence()), (std::vector{0.5, 0.5, 0.75, 0.25}));
}

TEST(Hedgers, RefuseMoreThanTwoOutcomes) {
  EXPECT_THROW(Defensive().start(10, 3, {}), InputError);
  EXPECT_THROW(FosterVohra().start(10, 3, {}), InputError);
}

}  // namespace
}  // namespace forecheck
