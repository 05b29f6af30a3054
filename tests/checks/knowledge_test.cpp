#include "forecheck/checks/knowledge.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "checks/history_games.hpp"
#include "checks/plain_knowledge.hpp"
#include "forecheck/stats/knowledge/blends.hpp"
#include "forecheck/stats/log_sums.hpp"
#include "support/simd_targets.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

double log_e(const OwnedRecord& record, Rung rung = Rung::kHeadline) {
  return Figures(record.view()).knowledge_log_e(rung);
}

bool passes(const OwnedRecord& record) {
  Figures figures(record.view());
  RandomStream coins;
  return KnowledgeCheck().judge(figures, coins).passed;
}

OwnedRecord learned(Learner learner, Climate climate, std::size_t days, RandomStream& coins) {
  OwnedRecord record{.outcomes = draw_outcomes(climate, days, coins)};
  record.forecasts = learn(learner, record.outcomes);
  return record;
}

void blank_rows(std::vector<double>& column, std::size_t width, double share, RandomStream& coins) {
  for (std::size_t first = 0; first < column.size(); first += width) {
    if (coins.uniform() < share) std::fill_n(&column[first], width, kNoForecast);
  }
}

/// Any mix of classes, gaps, shared steps, a lead and a baseline.
OwnedRecord awkward_record(RandomStream& coins) {
  const std::size_t rows = 1 + coins.below(150);
  const std::size_t classes = 2 + coins.below(2) * coins.below(4);
  const std::size_t width = forecast_width(classes);
  OwnedRecord record = categorical_record(coins, rows, classes);
  if (classes == 2 && coins.below(2) == 0) {
    record.outcomes = draw_outcomes(static_cast<Climate>(coins.below(kClimates)), rows, coins);
    record.forecasts[coins.below(rows)] = 0;
  }
  if (coins.below(3) == 0) {
    record.baseline = categorical_record(coins, rows, classes).forecasts;
    blank_rows(record.baseline, width, 0.1, coins);
  }
  if (coins.below(2) == 0) blank_rows(record.forecasts, width, 0.2, coins);
  if (coins.below(2) == 0) make_steps(record, 1 + coins.below(7));
  record.frame.timing = {.lead = 1 + coins.below(2) * coins.below(3),
                         .independent = coins.below(2) == 0};
  return record;
}

void expect_the_definition(const OwnedRecord& record) {
  Figures figures(record.view());
  const Contested& rows = figures.knowledge_test().rows();
  if (rows.totals().rows == 0) {
    EXPECT_EQ(figures.knowledge_log_e(Rung::kHeadline), 0);
    return;
  }
  std::vector<double> recalibrated(rows.record().rows());
  const Recalibration recalibration(rows, rows.record(), false);
  rows.for_each_run([&](const forecheck::Run& run) {
    for (RowIndex row = run.begin; row < run.end; ++row) {
      recalibration.write_logs(row, {&run.known, 1}, {&recalibrated[row], 1});
      recalibrated[row] *= run.weight;
    }
  });
  const double numerator = log_sum_exp(
      std::array{std::log(0.75) + plain_shrunk_likelihood(record.view()),
                 std::accumulate(recalibrated.begin(), recalibrated.end(), std::log(0.25))});
  const double penalty = record.frame.timing.lead > 1 ? 1 : 0;
  const Interval lower_rung = plain_blend_fit(record.view(), Rung::kBaseRate);
  EXPECT_LE(log_e(record, Rung::kBaseRate), numerator - penalty - lower_rung.lower + 1e-8);
  EXPECT_GE(log_e(record, Rung::kBaseRate), numerator - penalty - lower_rung.upper - 0.01 - 1e-8);

  const Interval exact = plain_blend_fit(record.view(), Rung::kHeadline);
  const double blends =
      fit_blends(rows, {.recent = true, .baseline = !record.baseline.empty()}, [](Interval fit) {
        return fit.upper - fit.lower < 0.01;
      }).log_likelihood;
  EXPECT_GE(blends, exact.lower - 1e-8);
  EXPECT_LE(blends, exact.upper + 0.01 + 1e-8);
  EXPECT_LE(log_e(record), figures.likelihood().log_value() - penalty - exact.lower + 1e-8);
}

TEST(Recalibration, IsAFairForecastThatNeverSeesItsOwnOutcomeOrALaterOne) {
  for (std::uint64_t trial = 0; trial < 150; ++trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    const OwnedRecord original = awkward_record(coins);
    const Contested rows(original.view(), {});
    std::vector<forecheck::Run> runs;
    rows.for_each_run([&](const forecheck::Run& run) { runs.push_back(run); });
    if (runs.empty()) continue;
    const forecheck::Run run = runs[coins.below(runs.size())];
    Record record = rows.record();
    std::vector<Outcome> outcomes(record.outcomes.begin(), record.outcomes.end());
    record.outcomes = outcomes;
    double total = 0;
    for (std::size_t k = 0; k < record.kind.classes; ++k) {
      for (std::size_t row = 0; row < outcomes.size(); ++row) {
        if (rows.panel_step(record.step_of(row)) >= run.known)
          outcomes[row] = static_cast<Outcome>(k);
      }
      double log = 0;
      Recalibration(rows, record, !record.baseline.empty())
          .write_logs(run.begin, {&run.known, 1}, {&log, 1});
      total += std::exp(log);
    }
    EXPECT_NEAR(total, 1, 1e-9) << trial;
  }
}

TEST(Knowledge, IsNeverAboveItsDefinitionAndAtMostAHundredthBelow) {
  on_every_simd_target([] {
    for (std::uint64_t trial = 0; trial < 150; ++trial) {
      SCOPED_TRACE(trial);
      RandomStream coins(kSeed, Purpose::kSource, trial);
      expect_the_definition(awkward_record(coins));
    }
  });
}

TEST(Knowledge, MatchesItsDefinitionAcrossChunks) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = learned(Learner::kOrder3, Climate::kRegimes, 70'000, coins);
  make_steps(record, 700);
  record.frame.timing.lead = 2;
  expect_the_definition(record);
}

TEST(Knowledge, OnALongRecordIsWithinOnePercentOfAKnownValue) {
  // Against i.i.d. fair coins the best of 15 experts or 256 contexts gains little on 1/2: twice
  // the gain is about chi-squared with at most 14 degrees, so below 60 but for 10^-7 of seeds.
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, 2'200'000);
  double gain = std::log(0.75 * 0.25);
  for (std::size_t row = 1; row < record.outcomes.size(); ++row) {
    gain += std::log(2 * probability_of(record.view().forecast(row), record.outcomes[row]));
  }
  EXPECT_LE(log_e(record), gain - std::log(0.75 * 0.25));
  EXPECT_GE(log_e(record), 0.99 * gain - 30);
}

class KnowledgeOnClimate : public testing::TestWithParam<std::size_t> {};

TEST_P(KnowledgeOnClimate, HistoryOnlyLearnersSeldomPassHoweverOftenTheyLook) {
  const auto climate = static_cast<Climate>(GetParam());
  // The learners' games are also pooled, and then held to the level itself.
  std::size_t games = 0;
  double passed = 0;
  for (const Learner learner : kLearners) {
    for (const auto& [days, trials] : {std::pair{92, 1400}, std::pair{2000, 100}}) {
      const double rate = mean_of(trials, [&, length = days](RandomStream& coins) {
        RandomStream own(coins.bits(), Purpose::kSource, static_cast<std::uint64_t>(learner));
        const OwnedRecord record = learned(learner, climate, length, own);
        return ever_passes(record.view());
      });
      RecordProperty(std::to_string(static_cast<int>(learner)) + "_" + std::to_string(days),
                     std::to_string(rate));
      EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, trials))
          << "learner " << static_cast<int>(learner) << ", " << days << " days";
      games += trials;
      passed += rate * trials;
    }
  }
  EXPECT_LE(passed / static_cast<double>(games), kDefaultLevel);
}

INSTANTIATE_TEST_SUITE_P(All, KnowledgeOnClimate, testing::Range<std::size_t>(0, kClimates));

/// Beta(1.2, 2.8) has mean 0.3 and variance 0.042, which is a Brier skill of 0.2.
OwnedRecord skilled_record(RandomStream& coins) {
  OwnedRecord record;
  for (int day = 0; day < 92; ++day) {
    const double p = record.forecasts.emplace_back(draw_beta(coins, 1.2, 2.8));
    record.outcomes.push_back(draw_event(coins, p));
  }
  return record;
}

TEST(Knowledge, ASkilledForecasterPassesInOneSeason) {
  constexpr std::size_t kTrials = 2000;
  const double power =
      mean_of(kTrials, [](RandomStream& coins) { return passes(skilled_record(coins)); });
  RecordProperty("power", std::to_string(power));
  EXPECT_GE(power, 0.85 - rate_tolerance(0.85, kTrials));
}

TEST(Knowledge, SkippingLooksLosesNoPass) {
  const double disagreed = mean_of(60, [](RandomStream& coins) {
    const OwnedRecord record = skilled_record(coins);
    const Record start = record.view().first_steps(40);
    bool passed = false;
    for (std::size_t rows = 1; rows <= start.rows(); ++rows) {
      passed |= Figures(start.first_steps(rows)).knowledge_log_e(Rung::kHeadline) >= kLogNeeded;
    }
    return passed != ever_passes(start);
  });
  EXPECT_EQ(disagreed, 0);
}

TEST(Knowledge, NoiseAroundTheTruthIsNotKnowledge) {
  constexpr std::size_t kTrials = 1000;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    OwnedRecord record{.outcomes = draw_outcomes(Climate::kIid, 500, coins)};
    while (record.forecasts.size() < record.outcomes.size()) {
      record.forecasts.push_back(on_logit_scale(0.3, 1, 0.5 * draw_normal(coins)));
    }
    return ever_passes(record.view());
  });
  EXPECT_LE(rate, 0.02 + rate_tolerance(0.02, kTrials));
}

TEST(Knowledge, PersistenceGainsNothingFromItsOwnGaps) {
  // Its rivals must see the outcomes that it skipped, as it did.
  const auto with_gaps = [](RandomStream& coins) {
    OwnedRecord record = learned(Learner::kOrder1, Climate::kMarkov1, 2000, coins);
    blank_rows(record.forecasts, 1, 0.2, coins);
    return record;
  };
  constexpr std::size_t kTrials = 200;
  EXPECT_LE(mean_of(kTrials, [&](RandomStream& coins) { return passes(with_gaps(coins)); }),
            rate_tolerance(0, kTrials));
  const double with_gaps_deleted = mean_of(kTrials, [&](RandomStream& coins) {
    const OwnedRecord record = with_gaps(coins);
    const ScoredRows scored(record.view());
    return Figures(scored.record()).knowledge_log_e(Rung::kHeadline) >= kLogNeeded;
  });
  EXPECT_GT(with_gaps_deleted, kDefaultLevel + rate_tolerance(kDefaultLevel, kTrials));
}

TEST(Knowledge, ARicherModelOfHistoryCanCountAsKnowledge) {
  constexpr std::size_t kTrials = 300;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    OwnedRecord record{.outcomes = draw_outcomes(Climate::kRegimes, 2000, coins)};
    record.forecasts = filter_regimes(record.outcomes);
    return passes(record);
  });
  RecordProperty("rate", std::to_string(rate));
  EXPECT_GT(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kTrials));
}

TEST(Knowledge, ABlendHasNoEvidenceOnAnyOutcomesButByRecalibration) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (int trial = 0; trial < 300; ++trial) {
    const auto climate = static_cast<Climate>(coins.below(kClimates));
    OwnedRecord record = learned(Learner::kBaseRate, climate, 2 + coins.below(300), coins);
    const double constant = coins.uniform();
    for (double& p : record.forecasts) p = (p + constant) / 2;
    EXPECT_LE(plain_shrunk_likelihood(record.view()),
              plain_blend_fit(record.view(), Rung::kBaseRate).upper + 1e-9);
    for (std::size_t row = 1; row < record.outcomes.size(); ++row) {
      record.forecasts[row] = 0.6 * record.forecasts[row] + 0.4 * record.outcomes[row - 1];
    }
    Figures figures(record.view());
    if (figures.likelihood().credit() < Credit::kRecalibrated) {
      EXPECT_LE(log_e(record), std::log(4));
    }
  }
}

TEST(Knowledge, ACorrectBaselineCannotBeBeaten) {
  constexpr std::size_t kTrials = 500;
  const auto rate = [](bool with_baseline) {
    return mean_of(kTrials, [=](RandomStream& coins) {
      OwnedRecord record = beta_record(coins, 300);
      if (with_baseline) record.baseline = record.forecasts;
      for (double& p : record.forecasts) p = on_logit_scale(p, 1, 0.2 * draw_normal(coins));
      return passes(record);
    });
  };
  EXPECT_LE(rate(true), kDefaultLevel + rate_tolerance(kDefaultLevel, kTrials));
  EXPECT_GT(rate(false), 0.5 + mean_tolerance(kTrials));
}

TEST(Knowledge, AClairvoyantNeedsSixRowsAndBothOutcomes) {
  const auto best_of_any_outcomes = [](std::size_t rows) {
    double best = -1;
    for (unsigned bits = 0; bits < 1U << rows; ++bits) {
      OwnedRecord record;
      for (std::size_t row = 0; row < rows; ++row) {
        record.forecasts.push_back(record.outcomes.emplace_back(bits >> row & 1U));
      }
      best = std::max({best, log_e(record), log_e(record, Rung::kBaseRate)});
    }
    return best;
  };
  EXPECT_LT(best_of_any_outcomes(5), kLogNeeded);
  EXPECT_GE(best_of_any_outcomes(6), kLogNeeded);
  EXPECT_LE(log_e({.outcomes = std::vector<Outcome>(500, 1), .forecasts = std::vector(500, 1.0)}),
            0);
}

TEST(Knowledge, SurvivesAWrongCertaintyAndTonesDownOverconfidence) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 2000);
  for (double& p : record.forecasts) p = std::round(p);
  EXPECT_TRUE(passes(record));
  EXPECT_NE(Figures(record.view()).likelihood().credit(), Credit::kAsGiven);
}

}  // namespace
}  // namespace forecheck
