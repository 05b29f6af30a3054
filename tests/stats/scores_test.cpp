#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <vector>

#include "forecheck/stats/knowledge/vectors.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"
#include "forecheck/stats/numerics/ties.hpp"
#include "forecheck/stats/scores/corp.hpp"
#include "forecheck/stats/scores/mean_scores.hpp"
#include "forecheck/stats/scores/ranked_rows.hpp"
#include "support/simd_targets.hpp"
#include "support/simulated.hpp"

namespace forecheck {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Corp corp_of(const std::vector<double>& p, const std::vector<Outcome>& y,
             const std::vector<double>& weights = {}) {
  return corp(RankedRows({p, y, weights}));
}

/// Forecasts on a coarse grid, so that there are ties, zeros and ones.
OwnedRecord tied_record(RandomStream& coins, std::size_t rows) {
  OwnedRecord record = beta_record(coins, rows);
  for (double& p : record.forecasts) p = std::round(p * 6) / 6;
  return record;
}

TEST(MeanScores, MatchTheirFormulasAtEveryLengthOnEveryInstructionSet) {
  on_every_simd_target([] {
    RandomStream coins(kSeed, Purpose::kSource);
    for (const std::size_t rows : {1, 2, 7, 8, 9, 33, 1024, 1025, 40'000}) {
      const OwnedRecord record = beta_record(coins, rows);
      MeanScores plain;
      for (std::size_t row = 0; row < rows; ++row) {
        const double p = record.forecasts[row];
        const double given = record.outcomes[row] == 1 ? p : 1 - p;
        plain.brier += (1 - given) * (1 - given) / static_cast<double>(rows);
        plain.log -= std::log(given) / static_cast<double>(rows);
        plain.spherical += (1 - given / std::hypot(p, 1 - p)) / static_cast<double>(rows);
      }
      const MeanScores scores = mean_scores(record.view()).value();
      EXPECT_NEAR(scores.brier, plain.brier, 1e-12) << rows;
      EXPECT_NEAR(scores.log, plain.log, 1e-12) << rows;
      EXPECT_NEAR(scores.spherical, plain.spherical, 1e-12) << rows;
    }
  });
}

TEST(MeanScores, NothingIsClipped) {
  const OwnedRecord right{.outcomes = {1, 0, 1}, .forecasts = {1, 0, 1}};
  EXPECT_EQ(mean_scores(right.view())->log, 0);
  EXPECT_EQ(mean_scores(right.view())->brier, 0);
  const OwnedRecord wrong{.outcomes = {1, 0, 1}, .forecasts = {0, 1, 0.5}};
  EXPECT_EQ(mean_scores(wrong.view())->log, kInfinity);
  EXPECT_EQ(mean_scores(wrong.view())->impossible, 2U);
  const OwnedRecord tiny{.outcomes = std::vector<Outcome>(20, 1),
                         .forecasts = std::vector(20, 1e-320)};
  EXPECT_NEAR(mean_scores(tiny.view())->log, -std::log(1e-320), 1e-9);
}

TEST(MeanScores, OfThreeCategoriesWorkedByHand) {
  const OwnedRecord record{.kind = Kind::of_game(3), .outcomes = {2}, .forecasts = {0.2, 0.5, 0.3}};
  const MeanScores scores = mean_scores(record.view()).value();
  EXPECT_DOUBLE_EQ(scores.brier, 0.04 + 0.25 + 0.49);
  EXPECT_DOUBLE_EQ(scores.rps, (0.04 + 0.49) / 2);
  EXPECT_DOUBLE_EQ(scores.log, -std::log(0.3));
  EXPECT_DOUBLE_EQ(scores.spherical, 1 - 0.3 / std::sqrt(0.38));
}

TEST(MeanScores, AWholeWeightIsThatManyCopiesOfTheRow) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, 300);
  OwnedRecord copies;
  std::vector<double> weights;
  for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
    const std::size_t count = row < 100 ? 2 : 1 + coins.below(4);
    weights.push_back(static_cast<double>(count));
    copies.outcomes.insert(copies.outcomes.end(), count, record.outcomes[row]);
    copies.forecasts.insert(copies.forecasts.end(), count, record.forecasts[row]);
  }
  Record weighted = record.view();
  weighted.frame.weights = weights;
  EXPECT_NEAR(mean_scores(weighted)->log, mean_scores(copies.view())->log, 1e-13);
  EXPECT_NEAR(mean_scores(weighted)->brier, mean_scores(copies.view())->brier, 1e-13);
  const Corp by_weight = corp_of(record.forecasts, record.outcomes, weights);
  const Corp by_copy = corp_of(copies.forecasts, copies.outcomes);
  EXPECT_NEAR(by_weight.mcb, by_copy.mcb, 1e-13);
  EXPECT_NEAR(*by_weight.auc, *by_copy.auc, 1e-13);
}

TEST(BaselineSkill, UsesOnlyTheRowsThatBothForecast) {
  const OwnedRecord record{
      .outcomes = {1, 0, 1}, .forecasts = {0.75, 0.25, 0}, .baseline = {0.5, 0.5, kNoForecast}};
  EXPECT_DOUBLE_EQ(baseline_skill(record.view()).value(), 0.75);
}

TEST(Corp, PoolsTiesBeforeFittingWhateverTheirOrder) {
  const std::vector<double> p = {0.1, 0.2, 0.2, 0.3, 0.4};
  const std::vector<Outcome> y = {0, 0, 1, 0, 1};
  std::array<std::size_t, 5> order = {0, 1, 2, 3, 4};
  do {
    OwnedRecord record;
    for (const std::size_t row : order) {
      record.forecasts.push_back(p[row]);
      record.outcomes.push_back(y[row]);
    }
    const auto curve = corp_of(record.forecasts, record.outcomes).curve;
    ASSERT_EQ(curve.size(), 3U);
    EXPECT_EQ(curve[0].frequency(), 0);
    EXPECT_EQ(curve[1].frequency(), 1.0 / 3);
    EXPECT_EQ(curve[1].rows, 3);
    EXPECT_EQ(curve[2].frequency(), 1);
  } while (std::ranges::next_permutation(order).found);
}

TEST(Corp, ItsPartsSumToBrierAndItsAucCountsPairs) {
  RandomStream coins(kSeed, Purpose::kSource);
  for (int trial = 0; trial < 200; ++trial) {
    const OwnedRecord record = tied_record(coins, 1 + coins.below(60));
    const std::vector<double>& p = record.forecasts;
    const std::vector<Outcome>& y = record.outcomes;
    double pairs = 0;
    double won = 0;
    double brier = 0;
    for (std::size_t i = 0; i < p.size(); ++i) {
      brier += (p[i] - y[i]) * (p[i] - y[i]) / static_cast<double>(p.size());
      for (std::size_t j = 0; j < p.size(); ++j) {
        if (y[i] <= y[j]) continue;
        pairs += 1;
        won += (p[i] > p[j] ? 1 : 0) + (p[i] == p[j] ? 0.5 : 0);
      }
    }
    const Corp parts = corp_of(p, y);
    EXPECT_NEAR(parts.mcb - parts.dsc + parts.unc, brier, 1e-11);
    EXPECT_EQ(parts.auc, pairs == 0 ? std::nullopt : std::optional(won / pairs));
  }
}

TEST(Ties, ForecastsEqualToTwelveDecimalsAreEqual) {
  EXPECT_EQ(corp_of({0.1 + 0.2, 0.3}, {1, 0}).auc, 0.5);
  EXPECT_EQ(corp_of({0.3 + 1e-11, 0.3}, {1, 0}).auc, 1);
  EXPECT_EQ(bin_of(0), 0U);
  EXPECT_EQ(bin_of(0.3), 3U);
  EXPECT_EQ(bin_of(0.7), 7U);
  EXPECT_EQ(bin_of(1 - 0.9), 1U);
  EXPECT_EQ(bin_of(1), 9U);
}

TEST(RankedRows, ALongRecordSortsInBucketsToTheSameTies) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 200'000);
  std::map<std::uint64_t, Tie> expected;
  for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
    double& p = record.forecasts[row];
    p = std::pow(std::round(p * 300) / 300, row % 2 == 0 ? 1 : 9);
    if (row < 2) p = static_cast<double>(row);
    expected[tie_key(p)].rows += 1;
    expected[tie_key(p)].events += record.outcomes[row];
  }
  auto next = expected.begin();
  const auto check = [&](const Tie& tie) {
    ASSERT_NE(next, expected.end());
    EXPECT_EQ(tie_key(tie.forecast), next->first);
    EXPECT_EQ(tie.rows, next->second.rows);
    EXPECT_EQ(tie.events, next->second.events);
    ++next;
  };
  const RankedRows ranked({record.forecasts, record.outcomes});
  for (const std::size_t stride : {ranked.size(), std::size_t{97}}) {
    next = expected.begin();
    for (std::size_t from = 0; from < ranked.size(); from += stride)
      ranked.for_each_tie(check, from, from + stride);
    EXPECT_EQ(next, expected.end());
  }
}

TEST(Corp, OfManyCopiesOfARecordIsThatOfOne) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord one = beta_record(coins, 9001);
  OwnedRecord many;
  for (int copy = 0; copy < 100; ++copy) {
    std::ranges::copy(one.forecasts, std::back_inserter(many.forecasts));
    std::ranges::copy(one.outcomes, std::back_inserter(many.outcomes));
  }
  const Corp expected = corp(RankedRows({one.forecasts, one.outcomes}));
  const Corp found = corp(RankedRows({many.forecasts, many.outcomes}));
  EXPECT_EQ(found.curve.size(), expected.curve.size());
  EXPECT_NEAR(found.auc.value(), expected.auc.value(), 1e-12);
  EXPECT_NEAR(found.mcb, expected.mcb, 1e-12);
  EXPECT_NEAR(found.dsc, expected.dsc, 1e-12);
  EXPECT_NEAR(found.mean_forecast, expected.mean_forecast, 1e-12);
}

TEST(StrongestWaves, AreFoundInEachOfSeriesThatShareATransform) {
  on_every_simd_target([] {
    constexpr std::size_t kBits = 10;
    std::vector<copy::Lanes> series(std::size_t{1} << kBits);
    const auto turns_in = [](std::size_t lane) { return 3 + 29 * lane; };
    for (std::size_t i = 0; i < series.size(); ++i) {
      const double time = static_cast<double>(i) / static_cast<double>(series.size());
      for (std::size_t lane = 0; lane < series[i].size(); ++lane) {
        const auto own = static_cast<double>(lane);
        const double angle = 2 * std::numbers::pi * static_cast<double>(turns_in(lane)) * time;
        series[i][lane] = static_cast<float>((1 + own) * std::cos(angle + own));
      }
    }
    const auto [powers, places] = copy::strongest_waves(series);
    for (std::size_t lane = 0; lane < places.size(); ++lane) {
      std::size_t turns = 0;
      for (std::size_t bit = 0; bit < kBits; ++bit)
        turns = 2 * turns + (static_cast<std::size_t>(places[lane]) >> bit & 1U);
      EXPECT_EQ(std::min(turns, series.size() - turns), turns_in(lane));
      EXPECT_NEAR(std::sqrt(powers[lane] / powers[0]), static_cast<double>(1 + lane), 1e-3);
    }
  });
}

TEST(LogSums, MatchPlainLogarithmsAcrossTheWholeRangeOfDoubles) {
  on_every_simd_target([] {
    RandomStream coins(kSeed, Purpose::kSource);
    for (int trial = 0; trial < 300; ++trial) {
      const double reach = std::array{1.0, 30.0, 705.0}[trial % 3];
      std::vector<double> x(1 + coins.below(kTileRows));
      std::vector<double> weights(trial % 2 == 0 ? 0 : x.size());
      double weight = 1;
      double expected = 0;
      for (std::size_t i = 0; i < x.size(); ++i) {
        x[i] = std::exp(reach * (2 * coins.uniform() - 1));
        if (!weights.empty() && coins.below(50) == 0) weight = 0.1 + coins.uniform();
        if (!weights.empty()) weights[i] = weight;
        expected += weight * std::log(x[i]);
      }
      EXPECT_NEAR(log_sum(x, weights), expected, 1e-11 * reach);
      x[coins.below(x.size())] = 0;
      EXPECT_EQ(log_sum(x, weights), -kInfinity);
    }
  });
}

TEST(LogSums, SumOfExponentialsNeitherOverflowsNorTurnsUndefined) {
  EXPECT_DOUBLE_EQ(log_sum_exp(std::array{1e4, 1e4}), 1e4 + std::log(2));
  EXPECT_EQ(log_sum_exp(std::array{-kInfinity, -kInfinity}), -kInfinity);
}

}  // namespace
}  // namespace forecheck
