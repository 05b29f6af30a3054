#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <string>

#include "audit/round_records.hpp"
#include "forecheck/audit/edge.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/core/verdict.hpp"
#include "forecheck/kinds/amounts/loss.hpp"
#include "support/round_shapes.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

// False verdicts and power on whole records, whose rows depend on each other within a round.

namespace forecheck {
namespace {

/// So many that twice the level would fail.
constexpr std::size_t kFalseTrials = 2000;
constexpr std::size_t kPowerTrials = 100;

void expect_level(const std::string& what, double rate) {
  testing::Test::RecordProperty(what, fmt::format("{:.3f}", rate));
  EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kFalseTrials)) << what;
}

void expect_power(double rate) { EXPECT_GE(rate, 0.95 - rate_tolerance(0.95, kPowerTrials)); }

/// Whether the check holds after some number of steps, each half as many again as the last.
bool at_any_look(const Record& record, const auto& holds) {
  for (std::size_t steps = record.steps(); steps >= kFewestRounds; steps = 2 * steps / 3) {
    if (holds(record.first_steps(steps))) return true;
  }
  return false;
}

class WholeContests : public testing::TestWithParam<ContestShape> {
 protected:
  static Edge judged(const Record& record) {
    const amount::Metric metric{record.amounts.forecasts.form().levels};
    Edge edge =
        edge_of(record, {record, amount::paired_losses(record, metric, true)}, kDefaultLevel);
    set_thresholds({&edge.first_better, &edge.second_better}, kDefaultLevel);
    return edge;
  }

  static double win_rate(std::size_t trials, double edge) {
    return mean_of(trials, [=](RandomStream& coins) {
      return at_any_look(GetParam().draw(coins, edge).view(), [&](const Record& so_far) {
        return edge == 0 ? judged(so_far).is_settled() : judged(so_far).first_better.suffices();
      });
    });
  }
};

TEST_P(WholeContests, OfEqualsSeldomYieldAWin) { expect_level("wins", win_rate(kFalseTrials, 0)); }

TEST_P(WholeContests, OfEqualsPutOneAheadAsOftenAsTheManualSays) {
  constexpr std::size_t kLooks = 1000;
  const double rate = mean_of(kLooks, [](RandomStream& coins) {
    return judged(GetParam().draw(coins, 0).view()).evidence().stands_out();
  });
  RecordProperty("ahead", fmt::format("{:.3f}", rate));
  EXPECT_NEAR(rate, GetParam().usual_size, 0.005 + rate_tolerance(GetParam().usual_size, kLooks));
}

TEST_P(WholeContests, ShowAClearWinner) { expect_power(win_rate(kPowerTrials, 1)); }

INSTANTIATE_TEST_SUITE_P(All, WholeContests, testing::ValuesIn(contest_shapes()),
                         testing::PrintToStringParamName());

bool is_miscalibrated(const Record& record) {
  return Figures(record).calibration().evidence.log_e >= kLogNeeded;
}

bool is_unstable(const Record& record) {
  return Figures(record).stability().evidence.log_e >= kLogNeeded;
}

bool is_in_doubt(const Record& record) {
  return Figures(record).round_faults().usual_log_e >= kLogNeeded;
}

TEST(WholeRecords, TrueForecastsOfCohortsAreSeldomFaulted) {
  const auto rate = [](const auto& faults) {
    return mean_of(kFalseTrials, [&](RandomStream& coins) {
      const OwnedRecord record = loan_cohorts(coins, 20, 0.12, 1);
      return faults(record.view());
    });
  };
  expect_level("calibration",
               rate([](const Record& r) { return at_any_look(r, is_miscalibrated); }));
  expect_level("stable", rate(is_unstable));
  expect_level("doubt", rate(is_in_doubt));
}

TEST(WholeRecords, CohortsShowForecastsThatAreFarOff) {
  const auto rate = [](std::size_t years, double multiple, const auto& faults) {
    return mean_of(kPowerTrials, [&](RandomStream& coins) {
      const OwnedRecord record = loan_cohorts(coins, years, 0.12, multiple);
      return faults(record.view());
    });
  };
  expect_power(rate(20, 3, is_in_doubt));
  expect_power(rate(60, 1.0 / 3, is_miscalibrated));
}

TEST(WholeRecords, TrueForecastsOfStormsAreSeldomFaulted) {
  const auto rate = [](const auto& faults) {
    return mean_of(kFalseTrials, [&](RandomStream& coins) {
      const OwnedRecord record = stormy_stations(coins, 200);
      return at_any_look(record.view(), faults);
    });
  };
  expect_level("calibration", rate(is_miscalibrated));
  expect_level("stable", rate(is_unstable));
}

TEST(WholeRecords, TrueIntervalsOfCorrelatedSeriesAreSeldomFaulted) {
  const auto rate = [](const auto& faults) {
    return mean_of(kFalseTrials, [&](RandomStream& coins) {
      return faults(correlated_intervals(coins, 60, 60, 1).view());
    });
  };
  expect_level("calibration",
               rate([](const Record& r) { return at_any_look(r, is_miscalibrated); }));
  expect_level("stable", rate(is_unstable));
  expect_level("doubt", rate(is_in_doubt));
}

TEST(WholeRecords, IntervalsThatTurnTooNarrowAreFound) {
  expect_power(mean_of(kPowerTrials, [](RandomStream& coins) {
    return is_miscalibrated(correlated_intervals(coins, 60, 0, 0.5).view());
  }));
  expect_power(mean_of(kPowerTrials, [](RandomStream& coins) {
    return is_unstable(correlated_intervals(coins, 300, 240, 0.5).view());
  }));
}

double rate_of_faults_in_tenths(std::size_t trials, double a, double b, double shift) {
  return mean_of(trials, [=](RandomStream& coins) {
    const OwnedRecord record = rounded_to_tenths(coins, 5000, a, b, shift);
    return is_miscalibrated(record.view());
  });
}

TEST(WholeRecords, RoundingToTenthsIsNoFault) {
  expect_level("rare", rate_of_faults_in_tenths(kFalseTrials, 1, 20, 0));
  expect_level("even", rate_of_faults_in_tenths(kFalseTrials, 1, 1, 0));
}

TEST(WholeRecords, RoundingToTenthsHidesNoBias) {
  expect_power(rate_of_faults_in_tenths(kPowerTrials, 1, 1, 0.3));
}

}  // namespace
}  // namespace forecheck
