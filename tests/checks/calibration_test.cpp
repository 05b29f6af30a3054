#include "forecheck/checks/calibration.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <functional>
#include <numeric>

#include "checks/records.hpp"
#include "forecheck/kinds/probabilities/classical_check.hpp"
#include "forecheck/kinds/probabilities/figures.hpp"
#include "forecheck/stats/calibration/calibration_gambler.hpp"
#include "forecheck/stats/calibration/calibration_line.hpp"
#include "forecheck/stats/numerics/distributions.hpp"

#include "support/tolerance.hpp"

// The rates expected here were measured with an independent prototype.

namespace forecheck {
namespace {

constexpr std::size_t kCalibrationTrials = 2000;
constexpr std::size_t kRows = 1000;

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

/// Adds rows of one forecast, the first `events` of which happen.
void add_rows(OwnedRecord& record, std::size_t rows, double p, std::size_t events) {
  for (std::size_t row = 0; row < rows; ++row) {
    record.forecasts.push_back(p);
    record.outcomes.push_back(row < events ? 1 : 0);
  }
}

Verdict calibration_of(const OwnedRecord& record) {
  Figures figures(record.view());
  RandomStream coins;
  return CalibrationCheck().judge(figures, coins);
}

TEST(Calibration, ThreeYearsOfAGrossFaultAreEnoughAndThreeSoundOnesAreTooFewToJudge) {
  for (const std::size_t events : {500, 1}) {
    OwnedRecord record;
    for (int year = 0; year < 3; ++year) add_rows(record, 1000, 0.001, events);
    make_steps(record, 1000);
    const Verdict verdict = calibration_of(record);
    EXPECT_EQ(verdict.passed, events == 1);
    EXPECT_EQ(verdict.vacuous, events == 1);
  }
}

TEST(Calibration, RareEventsAreNotLostAmongSoundRows) {
  const auto beside_sound_rows = [](double true_rate) {
    return [=](RandomStream& coins) {
      OwnedRecord record = beta_record(coins, 5000);
      for (int row = 0; row < 340; ++row) add_rows(record, 1, 0.001, draw_event(coins, true_rate));
      return record;
    };
  };
  EXPECT_GE(rejection_rate(CalibrationCheck(), beside_sound_rows(0.05)),
            0.99 - rate_tolerance(0.99, kCalibrationTrials));
  EXPECT_LE(rejection_rate(CalibrationCheck(), beside_sound_rows(0.001)),
            kDefaultLevel + rate_tolerance(kDefaultLevel, kCalibrationTrials));
}

TEST(Calibration, AZeroThatHappensRefutesUnlessRoundingExplainsIt) {
  for (const double certain : {0, 1}) {
    OwnedRecord record;
    add_rows(record, 40, certain, certain == 0 ? 5 : 35);
    EXPECT_FALSE(calibration_of(record).passed) << certain;
  }
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord once = beta_record(coins, 500);
  for (double& p : once.forecasts) p = std::max(std::round(100 * p), 1.0) / 100;
  add_rows(once, 5, 0, 1);
  EXPECT_TRUE(calibration_of(once).passed);
  add_rows(once, 1, 1e-6, 0);
  EXPECT_FALSE(calibration_of(once).passed);

  const Maker rounded = [](RandomStream& draws) {
    OwnedRecord record;
    for (int row = 0; row < 2000; ++row) {
      const double p = chance_of(-5 + draw_normal(draws));
      add_rows(record, 1, std::round(100 * p) / 100, draw_event(draws, p));
    }
    return record;
  };
  EXPECT_LE(rejection_rate(CalibrationCheck(), rounded),
            kDefaultLevel + rate_tolerance(kDefaultLevel, kCalibrationTrials));
}

TEST(Calibration, IsVacuousAboutWhereFourTimesTheOddsWouldGoUnnoticed) {
  for (const std::size_t together : {1, 20}) {
    const auto make = [=](std::size_t steps, double shift) {
      return [=](RandomStream& coins) {
        OwnedRecord record = beta_record(coins, steps * together, 1, shift);
        make_steps(record, together);
        return record;
      };
    };
    RandomStream coins(kSeed, Purpose::kSource);
    std::size_t steps = 2;
    while (calibration_of(make(steps, 0)(coins)).vacuous) ++steps;
    const double margin = mean_tolerance(kCalibrationTrials);
    EXPECT_LT(rejection_rate(CalibrationCheck(), make(steps / 2, std::log(4))), 0.5 - margin)
        << steps;
    EXPECT_GT(rejection_rate(CalibrationCheck(), make(2 * steps, std::log(4))), 0.5 + margin)
        << steps;
  }
}

TEST(Calibration, TheLineRecoversTheSlopeAndIntercept) {
  // With 200,000 rows both standard errors are under 0.007, so 0.04 is over five of them.
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, 200'000, 0.7, 0.3);
  const CalibrationLine line = calibration_line({record.forecasts, record.outcomes}).value();
  EXPECT_NEAR(line.slope, 0.7, 0.04);
  EXPECT_NEAR(line.intercept, 0.3, 0.04);
  EXPECT_FALSE(calibration_line({std::vector{0.2, 0.2, 0.8}, std::vector<Outcome>{0, 1, 1}}));
}

TEST(Calibration, HosmerLemeshowHoldsItsLevelOnTenSharpClasses) {
  const auto make = [](double overconfidence) {
    return [=](RandomStream& coins) {
      OwnedRecord record{.kind = Kind::categories(10)};
      std::array<double, 10> p{};
      const auto scaled = [&] {
        const double total = std::accumulate(p.begin(), p.end(), 0.0);
        for (double& chance : p) chance /= total;
      };
      for (int row = 0; row < 500; ++row) {
        for (double& chance : p) chance = std::exp(2.5 * draw_normal(coins));
        scaled();
        record.outcomes.push_back(coins.draw(p));
        for (double& chance : p) chance = std::pow(chance, overconfidence);
        scaled();
        record.forecasts.insert(record.forecasts.end(), p.begin(), p.end());
      }
      return record;
    };
  };
  const ClassicalCheck check(Classical::kHosmerLemeshow);
  const double size = rejection_rate(check, make(1));
  RecordProperty("size", std::to_string(size));
  EXPECT_LE(size, kDefaultLevel + rate_tolerance(kDefaultLevel, kCalibrationTrials));
  EXPECT_GT(rejection_rate(check, make(2)), 0.5 + mean_tolerance(kCalibrationTrials));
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
      const auto test = residual_tests(of_classes(figures).event(0).slice(0, rows)).spiegelhalter;
      if (test && test->p_value <= kDefaultLevel) return true;
    }
    return false;
  });
  expect_rate(by_z, 0.43);
}

TEST(Calibration, HosmerLemeshowWithTwoDegreesFewerWouldRejectTheTruthTooOften) {
  const auto rejects = [](Figures& figures) {
    return chi_squared_tail(of_classes(figures).rank_tests(0).hosmer_lemeshow->statistic, 8) <=
           kDefaultLevel;
  };
  expect_rate(mean_figure(truth_at(1, 0), rejects), 0.12);
}

TEST(Calibration, TheTruthHasAnEceWellAboveZero) {
  // One row moves the ECE by at most 2 / kRows, so McDiarmid's inequality applies.
  EXPECT_NEAR(
      mean_figure(truth_at(1, 0), [](Figures& figures) { return *of_classes(figures).ece(); }),
      0.033, 0.0005 + mean_tolerance(kCalibrationTrials * kRows, 2));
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
  EXPECT_LE(rejection_rate(CalibrationCheck(), make),
            kDefaultLevel + rate_tolerance(kDefaultLevel, kCalibrationTrials));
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

TEST(CautiousWeighting, SurvivesTwentyStationsWithTheSameWeather) {
  expect_caution_survives([](RandomStream& coins) {
    OwnedRecord record;
    for (int day = 0; day < 200; ++day) {
      const double weather = coins.uniform();
      for (int station = 0; station < 20; ++station) {
        const double p = draw_beta(coins, 1, 2);
        add_rows(record, 1, p, weather < p ? 1 : 0);
      }
    }
    make_steps(record, 20);
    return record;
  });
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
