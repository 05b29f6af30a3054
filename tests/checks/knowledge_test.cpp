#include "forecheck/checks/knowledge.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "checks/history_games.hpp"
#include "forecheck/kinds/probabilities/recalibration.hpp"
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

TEST(Recalibration, IsAFairForecastThatNeverSeesItsOwnOutcomeOrALaterOne) {
  for (std::uint64_t trial = 0; trial < 150; ++trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    const OwnedRecord original = awkward_record(coins);
    const ScoredRows scored(original.view());
    Record record = scored.record();
    if (record.rows() == 0) continue;
    const std::size_t row = coins.below(record.rows());
    const std::size_t known = known_at(record.step_of(row), record.frame.timing);
    std::vector<Outcome> outcomes(record.outcomes.begin(), record.outcomes.end());
    record.outcomes = outcomes;
    double total = 0;
    double rates = 0;
    for (std::size_t one = 0; one < record.kind.classes; ++one) {
      const auto k = static_cast<Outcome>(one);
      std::ranges::fill(std::span(outcomes).subspan(record.step_begin(known)), k);
      const Recalibration learned(record);
      const auto stage = static_cast<RowIndex>(learned.stage_after(known, 0));
      double log = 0;
      learned.write_logs(row, {&stage, 1}, {&log, 1});
      total += std::exp(log);
      rates += learned.base_rate(stage, k);
    }
    EXPECT_NEAR(total, 1, 1e-9) << trial;
    EXPECT_NEAR(rates, 1, 1e-9) << trial;
  }
}

TEST(BaseRate, EvidenceHasAMeanOfAtMostOneAtAnyFixedRate) {
  constexpr std::size_t kTosses = 10;
  for (const double rate : {0.1, 0.5, 0.8}) {
    double mean = 0;
    for (unsigned bits = 0; bits < 1U << kTosses; ++bits) {
      OwnedRecord record;
      double chance = 1;
      for (std::size_t row = 0; row < kTosses; ++row) {
        record.forecasts.push_back(row > 0 && record.outcomes.back() == 1 ? 0.9 : 0.2);
        chance *= record.outcomes.emplace_back(bits >> row & 1U) == 1 ? rate : 1 - rate;
      }
      mean += chance * std::exp(log_e(record, Rung::kBaseRate));
    }
    EXPECT_LE(mean, 1);
    EXPECT_GT(mean, 1.0 / 20) << "so that some outcomes do bring evidence";
  }
}

TEST(Knowledge, AwkwardRecordsGetAFiniteVerdict) {
  for (std::uint64_t trial = 0; trial < 200; ++trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    const OwnedRecord record = awkward_record(coins);
    Figures figures(record.view());
    EXPECT_TRUE(std::isfinite(figures.knowledge_log_e(Rung::kHeadline))) << trial;
    const CopyEvidence& copy = figures.against_copy();
    EXPECT_TRUE(0 <= copy.copied && copy.copied <= 1 && 0 <= copy.explains && copy.explains <= 1)
        << trial;
  }
}

TEST(Knowledge, LearnersOfHistorySeldomPass) {
  constexpr std::size_t kTrials = 2000;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    const auto climate = static_cast<Climate>(coins.below(kClimates));
    const Learner learner = kLearners.at(coins.below(kLearners.size()));
    return passes(learned(learner, climate, coins.below(4) == 0 ? 2000 : 92, coins));
  });
  RecordProperty("rate", std::to_string(rate));
  EXPECT_LE(rate, kDefaultLevel);
}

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
  constexpr std::size_t kTrials = 1000;
  const double power =
      mean_of(kTrials, [](RandomStream& coins) { return passes(skilled_record(coins)); });
  RecordProperty("power", std::to_string(power));
  EXPECT_GE(power, 0.8 - rate_tolerance(0.8, kTrials));
}

TEST(Knowledge, NoiseAroundTheTruthIsNotKnowledge) {
  constexpr std::size_t kTrials = 1000;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    OwnedRecord record{.outcomes = draw_outcomes(Climate::kIid, 500, coins)};
    while (record.forecasts.size() < record.outcomes.size()) {
      record.forecasts.push_back(on_logit_scale(0.3, 1, 0.5 * draw_normal(coins)));
    }
    return passes(record);
  });
  EXPECT_LE(rate, 0.02 + rate_tolerance(0.02, kTrials));
}

TEST(Knowledge, PersistenceGainsNothingFromItsOwnGaps) {
  // Its copy must see the outcomes that it skipped, as it did.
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

TEST(Knowledge, BayesRuleOnHiddenRegimesIsCopied) {
  constexpr std::size_t kTrials = 300;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    OwnedRecord record{.outcomes = draw_outcomes(Climate::kRegimes, 2000, coins)};
    record.forecasts = filter_regimes(record.outcomes);
    return passes(record);
  });
  RecordProperty("rate", std::to_string(rate));
  EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kTrials));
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

TEST(Knowledge, AClairvoyantNeedsAFewRowsAndBothOutcomes) {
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
  EXPECT_LT(best_of_any_outcomes(4), kLogNeeded);
  EXPECT_GE(best_of_any_outcomes(7), kLogNeeded);
  EXPECT_LE(log_e({.outcomes = std::vector<Outcome>(500, 1), .forecasts = std::vector(500, 1.0)}),
            0);
}

TEST(Knowledge, SurvivesAWrongCertaintyAndTonesDownOverconfidence) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 2000);
  for (double& p : record.forecasts) p = std::round(p);
  EXPECT_TRUE(passes(record));
  EXPECT_NE(Figures(record.view()).against_base_rate().credit, Credit::kAsGiven);
}

}  // namespace
}  // namespace forecheck
