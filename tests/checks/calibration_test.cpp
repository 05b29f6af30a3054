#include "forecheck/checks/calibration.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "forecheck/checks/classical.hpp"
#include "forecheck/stats/calibration_gambler.hpp"
#include "forecheck/stats/distributions.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

// The rates expected here were measured with an independent prototype.

namespace forecheck {
namespace {

constexpr std::size_t kCalibrationTrials = 2000;
constexpr std::size_t kRows = 1000;

using Maker = std::function<OwnedRecord(RandomStream&)>;

Maker truth_at(double scale, double shift) {
  return [=](RandomStream& coins) { return beta_record(coins, kRows, scale, shift); };
}

double mean_figure(const Maker& make, const std::function<double(Figures&)>& figure) {
  return mean_of(kCalibrationTrials, [&](RandomStream& coins) {
    const OwnedRecord record = make(coins);
    Figures figures(record.view());
    return figure(figures);
  });
}

template <class SomeCheck>
double rejection_rate(const SomeCheck& check, const Maker& make) {
  return mean_figure(make, [&](Figures& figures) {
    RandomStream coins;
    return !SomeCheck(check).judge(figures, coins).passed;
  });
}

void expect_rate(double measured, double expected) {
  EXPECT_NEAR(measured, expected, rate_tolerance(expected, kCalibrationTrials));
}

void expect_rates(const Maker& make, double e, double spiegelhalter, double hosmer, double kuiper) {
  expect_rate(rejection_rate(CalibrationCheck(), make), e);
  expect_rate(rejection_rate(ClassicalCheck(Classical::kSpiegelhalter), make), spiegelhalter);
  expect_rate(rejection_rate(ClassicalCheck(Classical::kHosmerLemeshow), make), hosmer);
  expect_rate(rejection_rate(ClassicalCheck(Classical::kKuiper), make), kuiper);
}

TEST(Calibration, FalseAlarmsOnTheTruth) {
  expect_rates(truth_at(1, 0), 0, 0.058, 0.054, 0.044);
  expect_rate(rejection_rate(ClassicalCheck(Classical::kKs), truth_at(1, 0)), kDefaultLevel);
}

TEST(Calibration, PowerAgainstBias) {
  expect_rates(truth_at(1, 0.3), 0.71, 0.06, 0.85, 0.98);
  EXPECT_GT(rejection_rate(ClassicalCheck(Classical::kKs), truth_at(1, 0.3)),
            0.5 + mean_tolerance(kCalibrationTrials));
}

TEST(Calibration, PowerAgainstOverconfidence) {
  expect_rates(truth_at(0.7, 0), 0.64, 0.98, 0.88, 0.50);
}

TEST(Calibration, LookingAfterEveryRowBreaksSpiegelhalterButNotTheEProcess) {
  const double by_betting = mean_figure(truth_at(1, 0), [](Figures& figures) {
    const Record& record = figures.record();
    CalibrationGambler gambler;
    for (std::size_t row = 0; row < kRows && gambler.log_e() < kLogNeeded; ++row) {
      gambler.observe(record.forecasts[row], record.outcomes[row]);
    }
    return gambler.log_e() >= kLogNeeded;
  });
  expect_rate(by_betting, 0.015);

  const double by_z = mean_figure(truth_at(1, 0), [](Figures& figures) {
    for (std::size_t rows = 10; rows <= kRows; ++rows) {
      const auto test = residual_tests(figures.event(0).slice(0, rows)).spiegelhalter;
      if (test && test->p_value <= kDefaultLevel) return true;
    }
    return false;
  });
  expect_rate(by_z, 0.43);
}

TEST(Calibration, HosmerLemeshowWithTwoDegreesFewerWouldRejectTheTruthTooOften) {
  const auto rejects = [](Figures& figures) {
    return chi_squared_tail(figures.rank_tests(0).hosmer_lemeshow->statistic, 8) <= kDefaultLevel;
  };
  expect_rate(mean_figure(truth_at(1, 0), rejects), 0.12);
}

TEST(Calibration, TheTruthHasAnEceWellAboveZero) {
  // One row moves the ECE by at most 2 / kRows, so McDiarmid's inequality applies.
  EXPECT_NEAR(mean_figure(truth_at(1, 0), [](Figures& figures) { return *figures.ece(); }), 0.033,
              0.0005 + mean_tolerance(kCalibrationTrials * kRows, 2));
}

TEST(Calibration, CategoriesAreEachTestedAgainstTheRest) {
  const auto make = [](bool skewed) {
    return [=](RandomStream& coins) {
      OwnedRecord record = categorical_record(coins, 300, 4);
      for (Outcome& y : record.outcomes) y = skewed && coins.uniform() < 0.25 ? 2 : y;
      return record;
    };
  };
  const double most = kDefaultLevel + rate_tolerance(kDefaultLevel, kCalibrationTrials);
  EXPECT_LE(rejection_rate(CalibrationCheck(), make(false)), most);
  EXPECT_LE(rejection_rate(ClassicalCheck(Classical::kKuiper), make(false)), most);
  const double blamed_rightly = mean_figure(make(true), [](Figures& figures) {
    return figures.calibration().evidence.log_e >= kLogNeeded &&
           figures.calibration().worst_event == 2;
  });
  EXPECT_GT(blamed_rightly, 0.5 + mean_tolerance(kCalibrationTrials));
}

/// The forecasts are the truth, but the rows are dependent. Returns the rate of false alarms that
/// treating them as independent gives.
double expect_caution_survives(const Maker& make) {
  const Maker as_if_independent = [&](RandomStream& coins) {
    OwnedRecord record = make(coins);
    record.frame.timing = {.independent = true};
    return record;
  };
  expect_rate(rejection_rate(CalibrationCheck(), make), 0);
  return rejection_rate(CalibrationCheck(), as_if_independent);
}

TEST(CautiousWeighting, SurvivesTwentyCopiesOfEachEvent) {
  const double plain = expect_caution_survives([](RandomStream& coins) {
    const OwnedRecord events = beta_record(coins, 50);
    OwnedRecord record;
    for (std::size_t event = 0; event < events.outcomes.size(); ++event) {
      record.outcomes.insert(record.outcomes.end(), 20, events.outcomes[event]);
      record.forecasts.insert(record.forecasts.end(), 20, events.forecasts[event]);
    }
    make_steps(record, 20);
    return record;
  });
  // The rate grows with the number of bins in use, and these forecasts use all ten.
  EXPECT_GE(plain, 0.72);
}

TEST(CautiousWeighting, SurvivesOutcomesThatOverlapForTenSteps) {
  const double plain = expect_caution_survives([](RandomStream& coins) {
    std::vector<double> shocks(kRows + 10);
    for (double& shock : shocks) shock = draw_normal(coins);
    OwnedRecord record{.forecasts = std::vector(kRows, 0.5), .frame = {.timing = {.lead = 10}}};
    for (std::size_t row = 0; row < kRows; ++row) {
      record.outcomes.push_back(std::accumulate(&shocks[row], &shocks[row + 10], 0.0) > 0);
    }
    return record;
  });
  expect_rate(plain, 0.21);
}

TEST(CautiousWeighting, SurvivesARareShockSharedByAStep) {
  const double plain = expect_caution_survives([](RandomStream& coins) {
    OwnedRecord record{.forecasts = std::vector(4000, 0.0464)};
    for (int step = 0; step < 40; ++step) {
      const double rate = coins.uniform() < 0.03 ? 0.9 : 0.02;
      for (int row = 0; row < 100; ++row) record.outcomes.push_back(draw_event(coins, rate));
    }
    make_steps(record, 100);
    return record;
  });
  expect_rate(plain, 0.63);
}

TEST(CautiousWeighting, StillCatchesALargeBias) {
  const Maker biased = [](RandomStream& coins) {
    OwnedRecord record = beta_record(coins, kRows, 1, 1.5);
    make_steps(record, 5);
    return record;
  };
  EXPECT_GT(rejection_rate(CalibrationCheck(), biased), 0.5 + mean_tolerance(kCalibrationTrials));
}

}  // namespace
}  // namespace forecheck
