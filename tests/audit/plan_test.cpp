#include "forecheck/audit/plan.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

#include "forecheck/audit/edge.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/stats/calibration/distance.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/ranking/differences.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

// The rows and the powers expected here come from an independent prototype.

namespace forecheck {
namespace {

constexpr std::size_t kTrials = 1000;

/// Calibrated forecasts gain their own variance on the base rate.
double knowledge_power(KnowledgeGoal goal, std::size_t rows) {
  const double size = goal.base_rate * (1 - goal.base_rate) / goal.gain - 1;
  return mean_of(kTrials, [&](RandomStream& coins) {
    OwnedRecord record;
    while (record.outcomes.size() < rows) {
      const double p = draw_beta(coins, goal.base_rate * size, (1 - goal.base_rate) * size);
      record.forecasts.push_back(p);
      record.outcomes.push_back(draw_event(coins, p));
    }
    return Figures(record.view()).knowledge_log_e(Rung::kHeadline, kLogNeeded) >= kLogNeeded;
  });
}

TEST(Plan, ForKnowledgeAchievesItsPower) {
  for (const KnowledgeGoal goal :
       {KnowledgeGoal{0.3, 0.05}, {0.5, 0.01}, {0.5, 0.001}, {0.02, 0.001}}) {
    const auto rows = static_cast<std::size_t>(plan_study({goal}).rows);
    const double power = knowledge_power(goal, rows);
    RecordProperty("power_on_" + std::to_string(rows), std::to_string(power));
    EXPECT_GE(power, 0.8 - rate_tolerance(0.8, kTrials)) << rows;
  }
  EXPECT_LT(knowledge_power({0.5, 0.01}, static_cast<std::size_t>(
                                             plan_study({KnowledgeGoal{0.5, 0.01}}).rows / 2)),
            0.8 - rate_tolerance(0.8, kTrials));
}

TEST(Plan, KeepsItsPromiseToAForecasterWhoRaisesOccasionalAlerts) {
  // Alerts of 95% on one day in 200 come within a hair of the least growth for their gain.
  constexpr double kShare = 0.005;
  constexpr double kQuiet = (0.05 - kShare * 0.95) / (1 - kShare);
  const double gain = kShare * 0.9 * 0.9 + (1 - kShare) * (0.05 - kQuiet) * (0.05 - kQuiet);
  const auto power = [](double rows) {
    return mean_of(kTrials, [&](RandomStream& coins) {
      OwnedRecord record;
      while (static_cast<double>(record.outcomes.size()) < rows) {
        record.outcomes.push_back(draw_event(
            coins, record.forecasts.emplace_back(coins.uniform() < kShare ? 0.95 : kQuiet)));
      }
      return Figures(record.view()).knowledge_log_e(Rung::kHeadline, kLogNeeded) >= kLogNeeded;
    });
  };
  const PlanResult plan = plan_study({KnowledgeGoal{0.05, gain}});
  const double achieved = power(plan.rows);
  RecordProperty("power", std::to_string(achieved));
  EXPECT_GE(achieved, 0.8 - rate_tolerance(0.8, kTrials));
  EXPECT_LT(power(*plan.rows_hopeful), 0.8 - rate_tolerance(0.8, kTrials));
  EXPECT_NEAR(plan_study({KnowledgeGoal{0.049, gain}}).rows / plan.rows, 1, 0.02);
}

TEST(Plan, ForAComparisonAchievesItsPower) {
  // The truth against itself 0.07 off: an advantage of 0.0049, with a deviation of 0.068.
  const PlanResult result = plan_study({ComparisonGoal{0.0049, 0.068}});
  const auto power = [](double rows, const auto& holds) {
    return mean_of(kTrials, [&](RandomStream& coins) {
      OwnedRecord record;
      while (static_cast<double>(record.outcomes.size()) < rows) {
        const double p = record.forecasts.emplace_back(0.3 + 0.4 * coins.uniform());
        record.baseline.push_back(p + (coins.below(2) == 0 ? 0.07 : -0.07));
        record.outcomes.push_back(draw_event(coins, p));
      }
      return holds(edge_of(record.view(), Differences(record.view()), kDefaultLevel).first_better);
    });
  };
  const auto reaches = [](double odds) {
    return [=](const Evidence& evidence) { return evidence.log_e >= std::log(odds); };
  };
  const auto is_ahead = [](const Evidence& evidence) {
    return evidence.p_value.value_or(1) <= kDefaultLevel;
  };
  EXPECT_NEAR(power(result.rows, reaches(20)), 0.8, rate_tolerance(0.8, kTrials));
  EXPECT_NEAR(power(*result.rows_two_sided, reaches(40)), 0.8, rate_tolerance(0.8, kTrials));
  EXPECT_NEAR(power(*result.rows_ahead, is_ahead), 0.8, rate_tolerance(0.8, kTrials));
}

TEST(Plan, ForALargeEdgeAchievesAtLeastItsPower) {
  const double least = 0.8 - rate_tolerance(0.8, kTrials);
  for (const KnowledgeGoal goal : {KnowledgeGoal{0.01, 0.003}, KnowledgeGoal{0.05, 0.014}}) {
    EXPECT_GE(knowledge_power(goal, static_cast<std::size_t>(plan_study({goal}).rows)), least);
  }
  for (const auto& [truth, rival] : {std::pair(0.02, 0.1), {0.1, 0.5}, {0.1, 0.3}}) {
    const double gap = rival - truth;
    const auto rows = static_cast<std::size_t>(
        plan_study({ComparisonGoal{gap * gap, 2 * gap * std::sqrt(truth * (1 - truth))}}).rows);
    OwnedRecord record;
    record.forecasts.assign(rows, truth);
    record.baseline.assign(rows, rival);
    const double power = mean_of(kTrials, [&record, rows](RandomStream& coins) {
      OwnedRecord drawn = record;
      for (std::size_t i = 0; i < rows; ++i)
        drawn.outcomes.push_back(draw_event(coins, record.forecasts[i]));
      return edge_of(drawn.view(), Differences(drawn.view()), kDefaultLevel).first_better.log_e >=
             kLogNeeded;
    });
    EXPECT_GE(power, least) << truth << " against " << rival;
  }
}

TEST(Plan, GrowsWithPowerLeadAndRowsThatShareAStep) {
  const KnowledgeGoal goal{0.5, 0.0005};
  EXPECT_NEAR(plan_study({goal}).rows, 9704, 5);
  EXPECT_NEAR(plan_study({.goal = goal, .power = 0.9}).rows, 12'371, 5);
  EXPECT_EQ(plan_study({.goal = goal, .lead = 2, .rows_per_step = 5}).rows,
            10 * plan_study({.goal = goal, .level = kDefaultLevel / std::numbers::e}).rows);
}

double distance_power(const DistanceGoal& goal, double segments, double truth) {
  return mean_of(kTrials, [&](RandomStream& coins) {
    std::vector<Segment> drawn(static_cast<std::size_t>(segments));
    const auto trials = static_cast<std::int64_t>(goal.trials);
    for (Segment& segment : drawn) {
      segment = {truth, static_cast<double>(trials),
                 static_cast<double>(draw_binomial(coins, trials, truth))};
    }
    return distance_from_truth(drawn, {}, 0.05)->rms.upper <= goal.distance;
  });
}

TEST(Plan, ForADistanceAchievesItsPowerAndIsNotFarTooLarge) {
  for (const DistanceGoal goal :
       {DistanceGoal{0.1, 10}, DistanceGoal{0.15, 2}, DistanceGoal{0.09, 1000}}) {
    const double segments = plan_study({goal}).rows / static_cast<double>(goal.trials);
    for (const double truth : {0.5, 0.03}) {
      EXPECT_GE(distance_power(goal, segments, truth), 0.8 - rate_tolerance(0.8, kTrials))
          << goal.trials << " " << truth;
    }
  }
  const DistanceGoal goal{0.1, 10};
  EXPECT_LT(distance_power(goal, plan_study({goal}).rows / 10 / 3, 0.5),
            0.8 - rate_tolerance(0.8, kTrials));
}

TEST(Plan, GivesThePapersFigureBesideOurs) {
  EXPECT_EQ(plan_study({Bias{0.1, 0.1}}).rows, 1'497'867);
  EXPECT_NEAR(*plan_study({Bias{0.1, 0.1}}).paper_rows, 24e6, 0.05e6);
  EXPECT_EQ(plan_study({DistanceGoal{0.8309, 1000}}).paper_rows, 100 * 1000);
  EXPECT_TRUE(std::isinf(*plan_study({DistanceGoal{0.9, 64}}).paper_rows));
}

TEST(MoreRows, GoByTheSlowerOfTheFormulaAndTheEvidenceSoFar) {
  EXPECT_EQ(more_rows_needed(0.01, 2, kLogNeeded, 100), 846 - 100);
  EXPECT_EQ(more_rows_needed(1, -1, kLogNeeded, 100), 846 - 100);
  EXPECT_FALSE(more_rows_needed(1, 0, kLogNeeded, 1));
  EXPECT_FALSE(more_rows_needed(1, -20, kLogNeeded, 100));
  EXPECT_FALSE(more_rows_needed(-0.01, 2, kLogNeeded, 100));
}

}  // namespace
}  // namespace forecheck
