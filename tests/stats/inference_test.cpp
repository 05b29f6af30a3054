#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "forecheck/stats/calibration/calibration_bets.hpp"
#include "forecheck/stats/calibration/calibration_gambler.hpp"
#include "forecheck/stats/calibration/classical.hpp"
#include "forecheck/stats/numerics/bet_bound.hpp"
#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/multiplicity.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"
#include "forecheck/stats/scores/corp.hpp"
#include "forecheck/stats/scores/shuffle.hpp"
#include "support/simd_targets.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

TEST(Distributions, HaveTheirTabulatedFivePercentPoints) {
  EXPECT_NEAR(normal_tail(1.644854), 0.05, 1e-6);
  EXPECT_NEAR(chi_squared_tail(18.30704, 10), 0.05, 1e-6);
  EXPECT_NEAR(brownian_range_tail(2.498), 0.05, 1e-4);
  EXPECT_NEAR(brownian_maximum_tail(2.241), 0.05, 1e-4);
}

TEST(Distributions, StudentsFiniteSumAgreesWithTheBetaFunctionBesideIt) {
  for (int degrees = 1; degrees <= 30; ++degrees) {
    for (const double t : {-40.0, -2.0, 0.0, 0.3, 2.99})
      EXPECT_NEAR(student_tail(t, degrees), student_tail(t, degrees + 1e-12), 1e-12) << degrees;
  }
}

TEST(Distributions, StudentsTailRefusesWhatIsNotANumber) {
  EXPECT_THROW((void)student_tail(std::nan(""), 50), std::domain_error);
}

TEST(Distributions, BrownianTailsFallFromOneToZero) {
  for (const auto tail : {brownian_range_tail, brownian_maximum_tail}) {
    EXPECT_EQ(tail(0), 1);
    for (int i = 1; i < 1000; ++i) EXPECT_LE(tail(i * 0.01), tail((i - 1) * 0.01) + 1e-12) << i;
    EXPECT_LT(tail(10), 1e-20);
  }
}

TEST(Classical, StatisticsWorkedByHand) {
  const OwnedRecord record{.outcomes = {1, 1, 0, 1}, .forecasts = {0.2, 0.2, 0.6, 0.6}};
  const BinaryRows rows{record.forecasts, record.outcomes};
  // The two ties have residuals 1.6 and -0.2, and variances 0.32 and 0.48.
  const ResidualTests residual = residual_tests(rows);
  EXPECT_NEAR(*calibration_error(rows), 1.8 / 4, 1e-12);
  EXPECT_NEAR(residual.spiegelhalter->statistic, 1 / std::sqrt(0.36 * 0.32 + 0.04 * 0.48), 1e-12);
  const RankTests rank = rank_tests(RankedRows(rows));
  EXPECT_FALSE(rank.hosmer_lemeshow);  // Its groups need a variance of 5.

  const auto hosmer_lemeshow_of = [](const OwnedRecord& once, std::size_t copies) {
    OwnedRecord many;
    for (std::size_t row = 0; row < 4 * copies; ++row) {
      many.outcomes.push_back(once.outcomes[row % 4]);
      many.forecasts.push_back(once.forecasts[row % 4]);
    }
    return rank_tests(RankedRows({many.forecasts, many.outcomes})).hosmer_lemeshow.value();
  };
  const double chi_squared = 20 * (2.56 / 0.32 + 0.04 / 0.48);
  EXPECT_NEAR(hosmer_lemeshow_of(record, 20).statistic, chi_squared, 1e-9);
  EXPECT_NEAR(std::log(hosmer_lemeshow_of(record, 20).p_value), -chi_squared / 2, 1e-9);
  EXPECT_NEAR(hosmer_lemeshow_of(record, 10).statistic, 10 * 1.4 * 1.4 / 0.8, 1e-9);  // Merged.
  EXPECT_NEAR(rank.kuiper->statistic, 1.6 / std::sqrt(0.8), 1e-12);
  EXPECT_NEAR(rank.ks->statistic, 1.6 / std::sqrt(0.8), 1e-12);
}

TEST(Classical, AreUndefinedWhenADenominatorIsZero) {
  const OwnedRecord certain{.outcomes = {1, 0, 0}, .forecasts = {1, 0, 1}};
  const BinaryRows rows{certain.forecasts, certain.outcomes};
  EXPECT_FALSE(residual_tests(rows).spiegelhalter);
  EXPECT_FALSE(rank_tests(RankedRows(rows)).kuiper);
  EXPECT_FALSE(rank_tests(RankedRows(rows)).hosmer_lemeshow);
}

CalibrationEvidence evidence_in(const OwnedRecord& record) {
  return calibration_evidence({record.forecasts, record.outcomes}, StepWeights(record.view()));
}

TEST(CalibrationGambler, StakesWhatItAnnouncesAndEndsAtTheBatchValue) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, 40'000, 0.9, 0.05);
  CalibrationGambler gambler;
  double from_stakes = 1;
  for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
    const double p = record.forecasts[row];
    from_stakes += gambler.stake(p) * (record.outcomes[row] - p);
    gambler.observe(p, record.outcomes[row]);
  }
  const double batch = evidence_in(record).log_e;
  EXPECT_GT(batch, kLogNeeded);
  EXPECT_NEAR(gambler.log_e(), batch, 1e-8);
  EXPECT_NEAR(std::log((15 * from_stakes + 1) / 16), batch, 1e-8);
  on_every_simd_target([&] { EXPECT_NEAR(evidence_in(record).log_e, batch, 1e-8); });
}

TEST(CalibrationBound, IsNeverBelowTheEvidenceAndSettlesMostHonestRecords) {
  constexpr int kRecords = 2000;
  RandomStream coins(kSeed, Purpose::kSource);
  int settled = 0;
  for (int trial = 0; trial < kRecords; ++trial) {
    const bool is_honest = trial % 2 == 0;
    const double marks = std::array{10.0, 1000.0, 1e6}[trial % 3];  // So some lie on the cuts.
    const double skew = std::exp(4 * coins.uniform() - 2);
    const double fault = is_honest ? 1 : std::exp(2 * coins.uniform() - 1);
    OwnedRecord record;
    for (std::size_t rows = 1 + coins.below(400); rows > 0; --rows) {
      const double p =
          std::clamp(std::round(marks * std::pow(coins.uniform(), skew)), 1.0, marks - 1) / marks;
      record.forecasts.push_back(p);
      record.outcomes.push_back(coins.uniform() < std::pow(p, fault) ? 1 : 0);
    }
    const auto bound = [&] { return calibration_bound({record.forecasts, record.outcomes}); };
    const double exact = evidence_in(record).log_e;
    on_every_simd_target([&] { ASSERT_GE(bound(), exact) << trial; });
    settled += is_honest && bound() < kLogNeeded ? 1 : 0;
  }
  EXPECT_GT(settled, kRecords / 4);
}

TEST(CalibrationEvidence, HasMeanExactlyOneOverEveryOutcomeOfAShortRecord) {
  const std::vector<double> p = {0.05, 0.3, 0.31, 0.5, 0.77, 0.9, 0.99, 0.9995};
  double mean = 0;
  for (unsigned bits = 0; bits < 1U << p.size(); ++bits) {
    std::vector<Outcome> y;
    double chance = 1;
    for (std::size_t i = 0; i < p.size(); ++i) {
      chance *= y.emplace_back(bits >> i & 1U) == 1 ? p[i] : 1 - p[i];
    }
    mean += chance * std::exp(evidence_in({.outcomes = y, .forecasts = p}).log_e);
  }
  EXPECT_NEAR(mean, 1, 1e-12);
}

TEST(CalibrationEvidence, HasMeanOneWhenAStepsRowsAllFollowOneShock) {
  // Each step's outcomes are set by one uniform shock, and the forecasts are multiples of 1/20.
  OwnedRecord record{.outcomes = std::vector<Outcome>(6),
                     .forecasts = {0.05, 0.3, 0.9, 0.15, 0.15, 0.6},
                     .frame = {.step_ends = {3, 6}}};
  double mean = 0;
  for (int shocks = 0; shocks < 400; ++shocks) {
    for (std::size_t row = 0; row < 6; ++row) {
      const int shock = row < 3 ? shocks % 20 : shocks / 20;
      record.outcomes[row] = (shock + 0.5) / 20 < record.forecasts[row] ? 1 : 0;
    }
    mean += std::exp(evidence_in(record).log_e) / 400;
  }
  EXPECT_NEAR(mean, 1, 1e-12);
}

TEST(CalibrationEvidence, NamesTheFault) {
  const auto fault = [](double scale, double shift) {
    RandomStream coins(kSeed, Purpose::kSource);
    const OwnedRecord record = beta_record(coins, 3000, scale, shift);
    return evidence_in(record).largest_term;
  };
  EXPECT_EQ(fault(1, 0.5), Miscalibration::kTooLow);
  EXPECT_EQ(fault(1, -0.5), Miscalibration::kTooHigh);
  EXPECT_EQ(fault(1.6, 0), Miscalibration::kUnderconfident);
  EXPECT_EQ(fault(0.6, 0), Miscalibration::kOverconfident);
}

TEST(CalibrationEvidence, CallsAFaultLocalOnlyIfNoSimpleOneExplainsMostOfIt) {
  const auto fault = [](const auto& truth) {
    RandomStream coins(kSeed, Purpose::kSource);
    OwnedRecord record;
    for (int row = 0; row < 50'000; ++row) {
      const double log_odds = 12 * coins.uniform() - 6;
      record.forecasts.push_back(1 / (1 + std::exp(-log_odds)));
      record.outcomes.push_back(coins.uniform() < 1 / (1 + std::exp(-truth(log_odds))) ? 1 : 0);
    }
    return evidence_in(record).largest_term;
  };
  EXPECT_EQ(fault([](double x) { return x / 2; }), Miscalibration::kOverconfident);
  EXPECT_EQ(fault([](double x) { return 1.5 * x; }), Miscalibration::kUnderconfident);
  EXPECT_EQ(fault([](double x) { return x + std::sin(3 * x); }), Miscalibration::kLocal);
}

TEST(BetBound, EachEndSolvesItsEquationWithRuinableStakesLeftOut) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::vector<double> x(3000);
  for (double& value : x) value = 0.6 * coins.uniform() - 0.1;
  const Interval could{-0.1, 0.5};
  const Interval bound = MeanBets(x, {}, could).interval(0.05);
  for (const double sign : {1, -1}) {
    double mean = 0;
    for (int j = 0; j < 16; ++j) {
      const double stake = sign * 0.9 * std::pow(2, 4 - j);
      if (std::min(1 + stake * could.lower, 1 + stake * could.upper) <= 0) continue;
      double log_wealth = 0;
      for (const double value : x) {
        log_wealth += std::log(1 + stake * value) - stake * (sign > 0 ? bound.lower : bound.upper);
      }
      mean += std::exp(log_wealth) / 16;
    }
    EXPECT_NEAR(mean, 2 / 0.05, 1e-6);
  }
}

TEST(EBh, TakesTheLongestRunOfClaimsThatEarnTheirRank) {
  const auto needed = [](std::vector<double> e) {
    for (double& value : e) value = std::log(value);
    return std::exp(e_bh_threshold(e, 0.05));
  };
  EXPECT_NEAR(needed({25}), 20, 1e-9);
  EXPECT_NEAR(needed({79, 39, 1, 1}), 80, 1e-9);
  EXPECT_NEAR(needed({1, 41, 41, 1}), 40, 1e-9);
  EXPECT_NEAR(needed({21, 21, 21, 21}), 20, 1e-9);
}

TEST(ConsistencyBand, CoversNineInTenPointsButAlmostNeverTheWholeCurve) {
  constexpr std::size_t kTrials = 300;
  const auto covered_share = [](RandomStream& coins, double shift) {
    const OwnedRecord record = beta_record(coins, 1000, 1, shift);
    const RankedRows ranked({record.forecasts, record.outcomes});
    const std::vector<IsotonicBlock> curve = corp(ranked).curve;
    const std::vector<BandPoint> band = consistency_band(ranked, coins.bits());
    auto block = curve.begin();
    double covered = 0;
    for (const BandPoint& point : band) {
      while (block->highest < point.forecast) ++block;
      covered += point.lower <= block->frequency() && block->frequency() <= point.upper ? 1 : 0;
    }
    return covered / static_cast<double>(band.size());
  };
  // A share with mean 0.9 varies no more than an event with that rate.
  EXPECT_NEAR(mean_of(kTrials, [&](RandomStream& c) { return covered_share(c, 0); }), 0.9,
              rate_tolerance(0.9, kTrials));
  EXPECT_LT(mean_of(100, [&](RandomStream& c) { return covered_share(c, 0) == 1; }),
            0.02 + rate_tolerance(0.02, 100));
  EXPECT_LT(mean_of(30, [&](RandomStream& c) { return covered_share(c, 1); }), mean_tolerance(30));
}

TEST(DesignEffect, IsMultipliedByTheNumberOfCopiesOfEachRow) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord once = beta_record(coins, 200);
  OwnedRecord copies;
  for (std::size_t row = 0; row < once.outcomes.size(); ++row) {
    copies.outcomes.insert(copies.outcomes.end(), 5, once.outcomes[row]);
    copies.forecasts.insert(copies.forecasts.end(), 5, once.forecasts[row]);
  }
  make_steps(copies, 5);
  constexpr double kUnbiased = 200.0 / 199;
  EXPECT_NEAR(design_effect(once.view()).value(), kUnbiased, 1e-12);
  EXPECT_NEAR(design_effect(copies.view()).value(), 5 * kUnbiased, 1e-12);
}

TEST(Shuffle, DependsOnTheSeedAndNotOnTheOrderThatRowsCameIn) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 500);
  record.baseline = record.forecasts;
  for (double& p : record.forecasts) p = std::round(p * 4) / 4;
  const OwnedRecord first = shuffled(record.view(), 1);
  const OwnedRecord other_seed = shuffled(record.view(), 2);
  const OwnedRecord again = shuffled(other_seed.view(), 1);
  EXPECT_NE(first.outcomes, other_seed.outcomes);
  EXPECT_EQ(first.outcomes, again.outcomes);
  EXPECT_EQ(first.baseline, again.baseline);
  EXPECT_NEAR(evidence_in(first).log_e, evidence_in(record).log_e, 1e-9);
}

}  // namespace
}  // namespace forecheck
