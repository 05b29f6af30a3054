#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "checks/records.hpp"
#include "forecheck/checks/knowledge.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kDependenceTrials = 400;
const double kMostFalse = kDefaultLevel + rate_tolerance(kDefaultLevel, kDependenceTrials);

/// Five cohorts of 500 loans at about 1%, in Vasicek's model with a correlation of 0.12.
Maker loans(bool informed) {
  return [=](RandomStream& coins) {
    constexpr double kCorrelation = 0.12;
    OwnedRecord record{.frame = {.timing = {.cohorts = true}}};
    for (int cohort = 0; cohort < 5; ++cohort) {
      const double shock = std::sqrt(kCorrelation) * draw_normal(coins);
      for (int loan = 0; loan < 500; ++loan) {
        const double p = record.forecasts.emplace_back(chance_of(-5.5 + 1.5 * draw_normal(coins)));
        const double assets = shock + std::sqrt(1 - kCorrelation) * draw_normal(coins);
        record.outcomes.push_back(normal_tail(assets) < (informed ? p : 0.01));
      }
    }
    make_steps(record, 500);
    return record;
  };
}

TEST(Cohorts, ShowWhoKnowsTheRiskierLoansWhereTheDefaultCannot) {
  EXPECT_GE(share_of(loans(true), kDependenceTrials, is_shown),
            0.97 - rate_tolerance(0.97, kDependenceTrials));
  EXPECT_LE(share_of(loans(false), kDependenceTrials, is_shown), kMostFalse);
  const Maker by_default = [](RandomStream& coins) {
    OwnedRecord record = loans(true)(coins);
    record.frame.timing.cohorts = false;
    return record;
  };
  EXPECT_EQ(share_of(by_default, 20, is_shown), 0);
}

TEST(Cohorts, TheBetHasMeanOneOverEveryChoiceOfTheEvents) {
  OwnedRecord record{.forecasts = {0, 0.01, 0.2, 0.2, 0.6, 0.9, 1}, .frame = {.step_ends = {7}}};
  for (std::size_t events = 1; events < 7; ++events) {
    record.outcomes.assign(7 - events, 0);
    record.outcomes.resize(7, 1);
    double sum = 0;
    double choices = 0;
    do {
      sum += std::exp(cohort_log_e(record.view()));
      ++choices;
    } while (std::ranges::next_permutation(record.outcomes).found);
    EXPECT_NEAR(sum / choices, 1, 1e-9) << events;
  }
}

/// Questions that open on random days, and close within 30. All that are open share the shocks of
/// their days, so that on even chances they move together.
Maker questions(double signal, bool says_when_issued) {
  return [=](RandomStream& coins) {
    constexpr RowIndex kDays = 600;
    std::vector<double> shocks(kDays + 1);
    for (RowIndex day = 0; day < kDays; ++day) shocks[day + 1] = shocks[day] + draw_normal(coins);
    OwnedRecord record;
    for (RowIndex day = 0; day < kDays; ++day) {
      const auto opened =
          static_cast<RowIndex>(day - std::min<std::size_t>(day, 10 + coins.below(20)));
      const double seen = signal * draw_normal(coins);
      const double unseen = (shocks[day + 1] - shocks[opened]) / std::sqrt(day + 1 - opened);
      record.forecasts.push_back(normal_tail(-seen));
      record.outcomes.push_back(seen + unseen > 0);
      if (says_when_issued) record.frame.known_steps.push_back(opened);
    }
    return record;
  };
}

TEST(OpenQuestions, TheTruthIsNotCalledMiscalibratedOnceTheirLeadsAreKnown) {
  const auto is_rejected = [](Figures& figures) {
    return figures.calibration().evidence.log_e >= kLogNeeded;
  };
  EXPECT_LE(share_of(questions(0, true), kDependenceTrials, is_rejected), kMostFalse);
  EXPECT_GT(share_of(questions(0, false), kDependenceTrials, is_rejected), kMostFalse);
}

TEST(OpenQuestions, TheCopySeesOnlyWhatHadResolved) {
  // So yesterday's outcome is knowledge exactly when the forecast was made before it.
  const auto peeking = [](std::size_t lead) {
    return [=](RandomStream& coins) {
      OwnedRecord record = daily(coins, 600, [](double, Outcome last) { return 0.2 + 0.6 * last; });
      record.frame.timing.independent = true;
      for (std::size_t day = 0; day < 600; ++day)
        record.frame.known_steps.push_back(static_cast<RowIndex>(day - std::min(day, lead - 1)));
      return record;
    };
  };
  EXPECT_GT(share_of(peeking(4), kDependenceTrials, is_shown),
            0.5 + mean_tolerance(kDependenceTrials));
  EXPECT_LE(share_of(peeking(1), kDependenceTrials, is_shown), kMostFalse);
  EXPECT_LE(share_of(questions(0, true), kDependenceTrials, is_shown), kMostFalse);
  EXPECT_GT(share_of(questions(10, true), kDependenceTrials, is_shown),
            0.5 + mean_tolerance(kDependenceTrials));
}

TEST(OpenQuestions, WeightsNeverSumToMoreThanOneOverThoseThatAreOpen) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (int trial = 0; trial < 200; ++trial) {
    OwnedRecord record = beta_record(coins, 1 + coins.below(60));
    make_steps(record, 1 + coins.below(4));
    const std::size_t longest = 1 + coins.below(8);
    for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
      const std::size_t step = record.view().step_of(row);
      record.frame.known_steps.push_back(
          static_cast<RowIndex>(step - std::min(step, coins.below(longest))));
    }
    const StepWeights step_weights(record.view());
    std::vector<double> open(record.view().steps());
    for (std::size_t i = 0; i < step_weights.size(); ++i) {
      for (std::size_t step = record.frame.known_steps[step_weights[i].begin];
           step <= step_weights[i].step; ++step) {
        open[step] += step_weights[i].total_weight();
      }
    }
    EXPECT_NEAR(std::ranges::max(open), 1, 1e-12);
  }
}

/// 28 weeks of 50 places that share each week's shock.
Maker one_season(double signal, double noise) {
  return [=](RandomStream& coins) {
    OwnedRecord record;
    for (int week = 0; week < 28; ++week) {
      const double shock = 0.7 * draw_normal(coins);
      for (int place = 0; place < 50; ++place) {
        const double seen = signal * draw_normal(coins) - 0.5;
        record.forecasts.push_back(chance_of(seen + noise * draw_normal(coins)));
        record.outcomes.push_back(draw_event(coins, chance_of(seen + shock)));
      }
    }
    make_steps(record, 50);
    return record;
  };
}

TEST(FinalLook, ShowsKnowledgeInOneSeasonAndNoneInNoise) {
  const auto is_final = [](Figures& figures) {
    return figures.knowledge_p_value(Rung::kHeadline) <= kDefaultLevel;
  };
  EXPECT_GE(share_of(one_season(1, 0), kDependenceTrials, is_final),
            0.9 - rate_tolerance(0.9, kDependenceTrials));
  EXPECT_GT(share_of(one_season(1, 0), kDependenceTrials, is_shown),
            0.5 + mean_tolerance(kDependenceTrials));
  EXPECT_LE(share_of(one_season(0, 0.1), kDependenceTrials, is_final), kMostFalse);
}

}  // namespace
}  // namespace forecheck
