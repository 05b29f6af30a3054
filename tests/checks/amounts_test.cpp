#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "amount_natures.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/kinds/amounts/figures.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

struct AmountRates {
  double knowing = 0;
  double miscalibrated = 0;
  void merge(const AmountRates& other) {
    knowing += other.knowing;
    miscalibrated += other.miscalibrated;
  }
};

AmountRates rates_over(std::size_t trials, const std::function<AmountRecord(RandomStream&)>& tell) {
  return reduce_chunks(trials, 1, [&](std::size_t trial, std::size_t) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    AmountRecord record = tell(coins);
    Figures figures(record.view());
    const double share = 1 / static_cast<double>(trials);
    const double knowledge = figures.knowledge_log_e(Rung::kHeadline, kLogNeeded);
    EXPECT_FALSE(std::isnan(knowledge));
    return AmountRates{knowledge >= kLogNeeded ? share : 0,
                       figures.calibration().evidence.log_e >= kLogNeeded ? share : 0};
  });
}

TEST(AmountChecks, KnowingOnlyThePastShowsNothingAndTheTruthIsNotMiscalibrated) {
  for (const AmountStory& story : ignorant_stories()) {
    for (const std::size_t rows : {92, 730}) {
      const std::size_t trials = rows == 92 ? 60 : 20;
      const AmountRates rates =
          rates_over(trials, [&](RandomStream& coins) { return story.tell(coins, rows); });
      if (rates.knowing > 0 || (story.is_truth && rates.miscalibrated > 0))
        fmt::print("{} on {}: knowledge {:.3f}, miscalibration {:.3f}\n", story.name, rows,
                   rates.knowing, rates.miscalibrated);
      const double most = 0.05 + rate_tolerance(0.05, trials);
      EXPECT_LE(rates.knowing, most) << story.name << " on " << rows;
      EXPECT_LE(story.is_truth ? rates.miscalibrated : 0, most) << story.name << " on " << rows;
    }
  }
}

TEST(AmountChecks, ExplainingHalfTheVarianceIsShownOnNinetyTwoRows) {
  struct Case {
    const char* name;
    Form form;
    double width;
    double power;
    std::size_t rows = 92;
  };
  for (const Case& one :
       {Case{"quantiles", five_quantiles(), 1, 0.95},
        Case{"too narrow", five_quantiles(), 0.5, 0.9},
        Case{"a distribution", {Form::Type::kNormal, 2}, 1, 0.95},
        Case{"an ensemble", {Form::Type::kEnsemble, 50}, 1, 0.9},
        Case{"a small ensemble", {Form::Type::kEnsemble, 9}, 1, 0.9, 365},
        Case{"an interval", {Form::Type::kQuantiles, 2, {0.05, 0.95}}, 1, 0.9, 365},
        Case{"a lone quantile", {Form::Type::kQuantiles, 1, {0.05}}, 1, 0.9, 365}}) {
    const std::size_t trials = one.rows == 92 ? 100 : 30;
    const AmountRates rates = rates_over(trials, [&](RandomStream& coins) {
      return informed_record(coins, one.rows, one.form, one.width);
    });
    fmt::print("{}: knowledge {:.3f}, miscalibration {:.3f}\n", one.name, rates.knowing,
               rates.miscalibrated);
    EXPECT_GE(rates.knowing, one.power - rate_tolerance(one.power, trials)) << one.name;
  }
}

TEST(AmountChecks, EachFaultOfCalibrationIsFoundAndNamed) {
  using enum amount::Fault;
  for (const Form& form :
       {five_quantiles(), Form{Form::Type::kEnsemble, 20}, Form{Form::Type::kNormal, 2}}) {
    for (const auto& [width, bias, fault] :
         {std::tuple(1.0, 0.7, kTooHigh), std::tuple(1.0, -0.7, kTooLow),
          std::tuple(0.5, 0.0, kTooNarrow), std::tuple(2.0, 0.0, kTooWide)}) {
      RandomStream coins(kSeed, Purpose::kSource);
      AmountRecord record = informed_record(coins, 1000, form, width, bias);
      Figures figures(record.view());
      EXPECT_GT(figures.calibration().evidence.log_e, kLogNeeded);
      EXPECT_EQ(of_amounts(figures).misses().largest.fault, fault);
    }
  }
}

TEST(AmountChecks, MissesThatClusterCountOnlyIfTheLastWasKnown) {
  RandomStream coins(kSeed, Purpose::kSource);
  AmountRecord record({Form::Type::kNormal, 2});
  for (int row = 0; row < 500; ++row) {
    const double y = draw_normal(coins);
    record.add(y, {0, 1});
    record.add(y, {0, 1});
  }
  Figures next_day(record.view());
  EXPECT_GT(next_day.calibration().evidence.log_e, kLogNeeded);
  EXPECT_EQ(of_amounts(next_day).misses().largest.fault, amount::Fault::kMissesCluster);
  record.frame().timing.lead = 2;
  EXPECT_LT(Figures(record.view()).calibration().evidence.log_e, -std::log(kFailureProbability));
}

TEST(AmountChecks, StretchingTheBaselineIsNoKnowledge) {
  RandomStream coins(kSeed, Purpose::kSource);
  RandomStream same_coins = coins;
  AmountRecord baseline = informed_record(coins, 730, five_quantiles(), 0.6, 0.4);
  AmountRecord mended = informed_record(same_coins, 730, five_quantiles());
  Record record = mended.view();
  EXPECT_GT(Figures(record).knowledge_log_e(Rung::kHeadline), 30);
  record.amounts.baseline = baseline.view().amounts.forecasts;
  EXPECT_LT(Figures(record).knowledge_log_e(Rung::kHeadline), -std::log(kFailureProbability));
}

TEST(AmountChecks, ALongRecordIsJudgedAlike) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (const AmountStory& story : ignorant_stories()) {
    if (story.name != "weekday" && story.name != "uneven_weekend" && story.name != "skewed_shocks")
      continue;
    AmountRecord record = story.tell(coins, 15'000);
    EXPECT_LT(Figures(record.view()).knowledge_log_e(Rung::kHeadline, kLogNeeded),
              -std::log(kFailureProbability))
        << story.name;
  }
  AmountRecord informed = informed_record(coins, 15'000, five_quantiles());
  EXPECT_GT(Figures(informed.view()).knowledge_log_e(Rung::kHeadline), 100);
}

}  // namespace
}  // namespace forecheck
