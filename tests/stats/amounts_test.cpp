#include <gtest/gtest.h>

#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/kinds/amounts/loss.hpp"
#include "forecheck/kinds/amounts/scores.hpp"
#include "forecheck/stats/numerics/bet_bound.hpp"
#include "forecheck/stats/ranking/differences.hpp"
#include "support/amounts.hpp"
#include "support/simd_targets.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck::amount {
namespace {

using Type = Form::Type;

std::vector<AmountForecasts> some_laws() {
  const auto law = [](Type type, const std::vector<double>& parameters, double floor = -HUGE_VAL,
                      Transform transform = Transform::kNone) {
    return AmountForecasts{{type, parameters.size(), {}, floor, transform}, parameters};
  };
  return {law(Type::kNormal, {1, 2}),
          law(Type::kNormal, {1, 2}, 0),
          law(Type::kLogistic, {1, 1.5}),
          law(Type::kLogistic, {-1, 1.5}, 0),
          law(Type::kLognormal, {0.5, 0.6}),
          law(Type::kStudent, {1, 1.5, 4}),
          law(Type::kStudent, {1, 1.5, 4}, 0),
          law(Type::kPoisson, {0.01}),
          law(Type::kPoisson, {4.5}),
          law(Type::kNegativeBinomial, {4.5, 0.8}),
          law(Type::kPoisson, {4.5}, 2),
          law(Type::kLognormal, {0.5, 0.6}, 1),
          law(Type::kNormal, {3, 2}, 0, Transform::kSqrt),
          law(Type::kNegativeBinomial, {4.5, 2}, -HUGE_VAL, Transform::kLog1p)};
}

Loss loss_of(const AmountForecasts& stated, const Metric& metric = {}) {
  Loss loss;
  loss.set(Forecast(AmountColumn{&stated}).at(0), metric);
  return loss;
}

TEST(AmountLaws, TheCrpsIsTheIntegralThatDefinesIt) {
  for (int index = 0; const AmountForecasts& stated : some_laws()) {
    const Law law(stated.form, stated.at(0));
    const bool is_plain = stated.form.transform == Transform::kNone;
    const double width = is_plain ? 1.0 / 64 : 1.0 / 2048;
    for (const double y : {0.0, 1.0, 3.0}) {
      double integral = 0;
      for (int i = is_plain ? -4000 : 0; i < 9000; ++i) {
        const double x = (i + 0.5) * width;
        integral += width * std::pow(law.ranks(x).upper - (x > y ? 1 : 0), 2);
      }
      EXPECT_NEAR(loss_of(stated)(y), integral, law.has_closed_crps() ? 1e-5 : 3e-4)
          << "law " << index << " at " << y;
    }
    ++index;
  }
}

TEST(AmountLaws, QuantilesAndTheLogScoreAgreeWithTheDistributionFunction) {
  for (int index = 0; const AmountForecasts& stated : some_laws()) {
    SCOPED_TRACE(index++);
    const Law law(stated.form, stated.at(0));
    for (const double level : {0.001, 0.3, 0.5, 0.999}) {
      const double y = law.quantile(level);
      const auto [below, at_most] = law.ranks(y);
      EXPECT_LE(below, level + 1e-9);
      EXPECT_GE(at_most, level - 1e-9);
      const double density = (law.ranks(y + 1e-6).upper - law.ranks(y - 1e-6).upper) / 2e-6;
      EXPECT_NEAR(law.log_score(y), -std::log(at_most > below ? at_most - below : density), 1e-5);
    }
  }
}

TEST(AmountLaws, CountsOfAnySizeHaveBoostsChancesAndTheQuantilesOfThose) {
  for (const double mean : {0.0, 1e-3, 30.0, 1999.5, 2500.0, 1e5, 1e9}) {
    for (const double size : {0.05, 3.0, 2001.0, 1e6, HUGE_VAL}) {
      SCOPED_TRACE(testing::Message() << mean << " " << size);
      const AmountForecasts stated =
          std::isinf(size) ? AmountForecasts{{Type::kPoisson, 1}, std::vector{mean}}
                           : AmountForecasts{{Type::kNegativeBinomial, 2}, std::vector{mean, size}};
      const Law law(stated.form, stated.at(0));
      for (const double level : {1e-9, 0.01, 0.5, 0.7, 1 - 1e-9}) {
        const double y = law.quantile(level);
        const auto [below, at_most] = law.ranks(y);
        EXPECT_LT(below, level);
        EXPECT_GE(at_most, level);
        if (mean == 0) continue;
        const long double next = y + 1;
        const long double chance = size / (static_cast<long double>(size) + mean);
        long double exact = std::isinf(size) ? boost::math::gamma_q(next, mean)
                                             : boost::math::ibeta(size, next, chance);
        // Here Boost loses digits even in long doubles, and the tail has three terms.
        if (size == 3)
          exact = 1 - std::exp(next * std::log1p(-chance)) *
                          (1 + next * chance * (1 + (next + 1) * chance / 2));
        EXPECT_NEAR(at_most, static_cast<double>(exact), 1e-12);
      }
    }
  }
}

TEST(AmountLaws, QuantilesOfCountsThatNeedNoSearchAreStillExact) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::vector numbers = {std::pow(10, 11 * coins.uniform() - 2)};
    if (trial % 4 > 0) numbers.push_back(std::pow(10, 12 * coins.uniform() * coins.uniform() - 3));
    const Form form{numbers.size() == 1 ? Type::kPoisson : Type::kNegativeBinomial, numbers.size()};
    const Law law(form, numbers);
    const double level = trial % 3 == 0 ? std::pow(10, -9 * coins.uniform()) : coins.uniform();
    const auto [below, at_most] = law.ranks(law.quantile(level));
    ASSERT_LT(below, level * (1 + 1e-12)) << trial;
    ASSERT_GE(at_most, level * (1 - 1e-12)) << trial;
  }
}

TEST(AmountLosses, ShortCutsForPairsAgreeWithTheLossesThemselves) {
  RandomStream coins(kSeed, Purpose::kSource);
  const std::vector levels = {0.05, 0.3, 0.5, 0.6, 0.99};
  for (int trial = 0; trial < 200; ++trial) {
    const bool is_law = trial % 2 == 0;
    const Type family = trial % 4 == 0 ? Type::kNormal : Type::kLogistic;
    const Form form = is_law ? Form{family, 2} : Form{Type::kQuantiles, levels.size(), levels};
    const Metric metric = is_law ? Metric() : Metric{levels};
    std::array records = {AmountRecord(form), AmountRecord(form)};
    std::array<Loss, 2> losses;
    for (std::size_t side = 0; side < 2; ++side) {
      std::vector<double> numbers(is_law ? 2 : levels.size());
      for (double& number : numbers) number = 1 + static_cast<double>(coins.below(5));
      if (!is_law) std::ranges::sort(numbers);
      records.at(side).add(2.5, numbers);
      losses.at(side).set(Forecast(records.at(side).view().amounts.forecasts).at(0), metric);
    }
    Record paired = records[0].view();
    paired.amounts.baseline = records[1].view().amounts.forecasts;
    const PairedLosses found = paired_losses(paired, metric, true);
    Interval seen{HUGE_VAL, -HUGE_VAL};
    for (int step = -300 * 12; step <= 300 * 12; ++step) {
      const double gain = losses[1](step / 12.0) - losses[0](step / 12.0);
      seen.cover({gain, gain});
    }
    EXPECT_NEAR(found.gains.at(0), losses[1](2.5) - losses[0](2.5), 1e-12) << trial;
    EXPECT_NEAR(found.could.at(0).lower, seen.lower, 1e-9) << trial;
    EXPECT_NEAR(found.could.at(0).upper, seen.upper, 1e-9) << trial;
  }
}

TEST(AmountLosses, TheBoundHoldsEveryOutcomeAndIsNearlyReached) {
  std::vector<AmountForecasts> all = some_laws();
  all.push_back({{Type::kEnsemble, 5}, std::vector{3.0, 0.0, kNoForecast, 0.0, 7.5}});
  for (const Metric& metric : {Metric(), Metric{{0.1, 0.5, 0.8}}}) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      const Loss own = loss_of(all[i], metric);
      const Loss other = loss_of(all[(i + 4) % all.size()], metric);
      const Interval could = own.excess_over(other);
      Interval seen{HUGE_VAL, -HUGE_VAL};
      for (int step = -700; step <= 700; ++step) {
        const double y = std::sinh(step / 100.0);
        seen = {std::min(seen.lower, own(y) - other(y)), std::max(seen.upper, own(y) - other(y))};
      }
      EXPECT_LE(could.lower, seen.lower + 1e-7) << i;
      EXPECT_GE(could.upper, seen.upper - 1e-7) << i;
      EXPECT_LT(could.upper - could.lower, 1.25 * (seen.upper - seen.lower)) << i;
    }
  }
}

TEST(AmountScores, TheEnsembleKernelAgreesWithEveryPairOfMembers) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (const std::size_t members : {1, 2, 3, 7, 8, 11, 33, 50, 600}) {
    AmountRecord record({Type::kEnsemble, members});
    double crps = 0;
    constexpr int kRows = 19;
    for (int row = 0; row < kRows; ++row) {
      std::vector<double> draws(members);
      for (double& draw : draws) draw = std::round(3 * draw_normal(coins));
      if (members > 2 && row % 5 == 0) draws[1] = kNoForecast;
      const double y = std::round(3 * draw_normal(coins));
      record.add(y, draws);
      std::erase_if(draws, [](double draw) { return std::isnan(draw); });
      const auto count = static_cast<double>(draws.size());
      for (const double one : draws) {
        crps += std::abs(one - y) / count / kRows;
        for (const double other : draws)
          crps -= std::abs(one - other) / (2 * count * count) / kRows;
      }
    }
    on_every_simd_target([&] {
      const MeanLosses means = mean_losses(record.view()).value();
      EXPECT_NEAR(means.crps.value(), crps, 1e-10) << members;
      EXPECT_NEAR(std::reduce(means.ranks.shares.begin(), means.ranks.shares.end()), 1, 1e-12);
      EXPECT_EQ(means.crps_fair.has_value(), members > 1);
    });
  }
}

TEST(AmountScores, TheWisHasItsPartsAndTiesAreSpread) {
  AmountRecord record({Type::kQuantiles, 5, {0.05, 0.25, 0.5, 0.75, 0.95}});
  record.add(10, {0, 2, 4, 6, 8});
  record.add(0, {0, 0, 1, 2, 4});
  on_every_simd_target([&] {
    const MeanLosses means = mean_losses(record.view()).value();
    EXPECT_NEAR(means.dispersion.value(), (0.05 * 8 + 0.25 * 4 + 0.05 * 4 + 0.25 * 2) / 5, 1e-12);
    EXPECT_NEAR(means.underprediction.value(), (2 + 4 + 0.5 * 6) / 5, 1e-12);
    EXPECT_NEAR(means.overprediction.value(), 0.5 / 5, 1e-12);
    EXPECT_NEAR(means.main(), 0.42 + 1.8 + 0.1, 1e-12);
    EXPECT_EQ(means.ranks.coverage.at(0).observed, 0.5);
    const std::vector shares = {0.05, 0.2, 0.25, 0.0, 0.0, 0.5};
    for (std::size_t bin = 0; bin < shares.size(); ++bin)
      EXPECT_NEAR(means.ranks.shares.at(bin), shares[bin], 1e-12);
  });
}

TEST(AmountScores, TheQuantileKernelCountsEachLevelOnce) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (const std::size_t size : {1, 3, 4, 7, 8, 9, 23}) {
    std::vector<double> levels(size);
    for (std::size_t j = 0; j < size; ++j)
      levels[j] = static_cast<double>(j + 1) / static_cast<double>(size + 1);
    AmountRecord record({Type::kQuantiles, size, levels});
    constexpr int kRows = 150;
    double wis = 0;
    std::vector<double> shares(size + 1);
    for (int row = 0; row < kRows; ++row) {
      std::vector<double> quantiles(size);
      for (double& quantile : quantiles) quantile = draw_normal(coins);
      std::ranges::sort(quantiles);
      const double y = draw_normal(coins);
      record.add(y, quantiles);
      shares.at(static_cast<std::size_t>(std::ranges::lower_bound(quantiles, y) -
                                         quantiles.begin())) += 1.0 / kRows;
      for (std::size_t j = 0; j < size; ++j)
        wis += 2 * ((y < quantiles[j] ? 1 : 0) - levels[j]) * (quantiles[j] - y);
    }
    on_every_simd_target([&] {
      const MeanLosses means = mean_losses(record.view()).value();
      EXPECT_NEAR(means.main(), wis / kRows / static_cast<double>(size), 1e-12) << size;
      for (std::size_t bin = 0; bin <= size; ++bin)
        EXPECT_NEAR(means.ranks.shares.at(bin), shares[bin], 1e-12) << size;
    });
  }
}

TEST(AmountScores, RecalibrationFindsTheBestRisingFunction) {
  RandomStream coins(kSeed, Purpose::kSource);
  constexpr double kLevel = 0.3;
  for (int trial = 0; trial < 50; ++trial) {
    AmountRecord record({Type::kQuantiles, 1, {kLevel}});
    std::array<std::array<double, 6>, 4> costs{};  // By quantile and fitted value.
    for (int row = 0; row < 12; ++row) {
      const std::size_t quantile = coins.below(4);
      const auto y = static_cast<double>(coins.below(6));
      record.add(y, {static_cast<double>(quantile)});
      for (double fit = 0; double& cost : costs[quantile]) {
        cost += 2 * ((y < fit ? 1 : 0) - kLevel) * (fit - y) / 12;
        fit += 1;
      }
    }
    std::array<double, 6> best{};
    for (const auto& own : costs) {
      for (std::size_t fit = 0; fit < 6; ++fit)
        best[fit] = std::min(best[fit] + own[fit], fit > 0 ? best[fit - 1] : HUGE_VAL);
    }
    EXPECT_NEAR(recalibrated(record.view()).loss, best.back(), 1e-12);
  }
}

/// Of one lone member over another, for outcomes with heavy tails and a median of 0.
double share_of_wins(std::size_t trials, double own_error, double rival_error) {
  return forecheck::mean_of(trials, [&](RandomStream& coins) {
    AmountRecord own({Type::kEnsemble, 1});
    AmountRecord rival({Type::kEnsemble, 1});
    for (int row = 0; row < 400; ++row) {
      const double scale = row == 0 ? 1e-4 : std::exp(coins.uniform());
      const double y = scale * draw_normal(coins) / std::sqrt(coins.uniform());
      own.add(y, {scale * own_error});
      rival.add(y, {scale * rival_error});
    }
    Record paired = own.view();
    paired.amounts.baseline = rival.view().amounts.forecasts;
    const Differences x(paired, paired_losses(paired, Metric(), true));
    const MeanBets bets(x.values(), {}, x.totals().could);
    return bets.log_e_above() - x.log_cost() >= kLogNeeded ? 1.0 : 0.0;
  });
}

TEST(AmountLosses, BetsNameNoWinnerBetweenEqualsAndSurviveATinyFirstBound) {
  EXPECT_LE(share_of_wins(300, 1, -1), 0.05 + rate_tolerance(0.05, 300));
  EXPECT_GE(share_of_wins(100, 0, 2), 0.95 - rate_tolerance(0.95, 100));
}

}  // namespace
}  // namespace forecheck::amount
