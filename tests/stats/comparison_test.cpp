#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "forecheck/stats/numerics/bet_bound.hpp"
#include "forecheck/stats/ranking/differences.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

// The rates expected here were measured with an independent prototype.

namespace forecheck {
namespace {

constexpr std::size_t kComparisonTrials = 2000;

/// Both forecasters are the truth plus noise, of the given sizes on the logit scale.
OwnedRecord noisy_pair(RandomStream& coins, std::size_t rows, double own, double rival) {
  OwnedRecord record = beta_record(coins, rows);
  for (double& p : record.forecasts) {
    record.baseline.push_back(on_logit_scale(p, 1, rival * draw_normal(coins)));
    p = on_logit_scale(p, 1, own * draw_normal(coins));
  }
  return record;
}

bool rejects_by_usual_test(std::span<const double> x) {
  std::vector<RoundSum> sums;
  for (const double gain : x) sums.push_back({1, gain});
  return test_rounds(sums, {}).value().p_value() <= 0.025;
}

TEST(Differences, AreHalfTheMulticlassBrierScoresAndCoverEveryOutcome) {
  for (const std::size_t classes : {2, 3, 5}) {
    RandomStream coins(kSeed, Purpose::kSource);
    OwnedRecord record = categorical_record(coins, 2500, classes);
    record.baseline = categorical_record(coins, 2500, classes).forecasts;
    const std::size_t width = forecast_width(classes);
    const auto loss = [&](const std::vector<double>& column, std::size_t row, std::size_t y) {
      double sum = 0;
      for (std::size_t k = 0; k < classes; ++k) {
        sum += std::pow(probability_of({&column[row * width], width}, k) - (k == y ? 1 : 0), 2);
      }
      return sum / 2;
    };
    const Differences differences(record.view());
    Interval could;
    for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
      for (std::size_t y = 0; y < classes; ++y) {
        const double x = loss(record.baseline, row, y) - loss(record.forecasts, row, y);
        could = {std::min(could.lower, x), std::max(could.upper, x)};
        if (y == record.outcomes[row]) {
          ASSERT_NEAR(differences.values()[row], x, 1e-14);
        }
      }
    }
    EXPECT_NEAR(differences.totals().could.lower, could.lower, 1e-14);
    EXPECT_NEAR(differences.totals().could.upper, could.upper, 1e-14);
  }
}

TEST(MeanBets, AnIntervalEndsAtZeroWhenEReachesTwiceTheOdds) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = noisy_pair(coins, 50'000, 0.2, 0.3);
  const Differences x(record.view());
  const MeanBets bets(x.values(), {}, x.totals().could);
  EXPECT_NEAR(bets.interval(2 * std::exp(-bets.log_e_above())).lower, 0, 1e-12);
}

/// E after every row. A stake is dropped from the first row that could have ruined it.
bool e_ever_rejects(const OwnedRecord& record) {
  const Differences all(record.view());
  std::array<double, 16> wealth{};
  wealth.fill(1);
  for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
    const double p = record.forecasts[row];
    const double q = record.baseline[row];
    const double worst = std::min(q * q - p * p, (1 - q) * (1 - q) - (1 - p) * (1 - p));
    double e = 0;
    double stake = 0.9 * 16;
    for (double& each : wealth) {
      e += (each *= 1 + stake * worst > 0 ? 1 + stake * all.values()[row] : 0) / 16;
      stake /= 2;
    }
    if (e < 20 && row + 1 < record.outcomes.size()) continue;
    const Differences so_far(record.view().first_steps(row + 1));
    const double log_e = MeanBets(so_far.values(), {}, so_far.totals().could).log_e_above();
    EXPECT_NEAR(log_e, std::log(e), 1e-9);
    return log_e >= kLogNeeded;
  }
  return false;
}

bool z_ever_rejects(const OwnedRecord& record) {
  const Differences differences(record.view());
  double sum = 0;
  double squares = 0;
  double rows = 0;
  for (const double x : differences.values()) {
    sum += x;
    squares += x * x;
    ++rows;
    if (rows >= 10 && sum * sum > 1.96 * 1.96 * (squares - sum * sum / rows)) return true;
  }
  return false;
}

TEST(EqualForecasters, LookingAfterEveryRowBreaksAZTestButNotTheBets) {
  constexpr std::size_t kGames = 1000;
  const auto rate = [](auto rejects) {
    return mean_of(kGames, [&](RandomStream& c) { return rejects(noisy_pair(c, 2000, 0.3, 0.3)); });
  };
  EXPECT_LE(rate(e_ever_rejects), 0.009 + rate_tolerance(0.009, kGames));
  EXPECT_NEAR(rate(z_ever_rejects), 0.47, rate_tolerance(0.47, kGames));
}

TEST(UnequalForecasters, AnytimeValidityCostsPower) {
  // An edge of 3.25 standard errors gives a two-sided test at one look a power of 0.9.
  constexpr std::size_t kRows = 2000;
  const auto power = [](auto rejects) {
    return mean_of(kComparisonTrials, [&](RandomStream& coins) {
      std::vector<double> x(kRows);
      for (double& value : x) value = 0.068 * (draw_normal(coins) + 3.25 / std::sqrt(kRows));
      return rejects(x);
    });
  };
  EXPECT_NEAR(power(rejects_by_usual_test), 0.9, rate_tolerance(0.9, kComparisonTrials));
  const double by_betting = power([](std::span<const double> x) {
    return MeanBets(x, {}, {-0.5, 0.5}).log_e_above() >= kLogNeeded;
  });
  EXPECT_NEAR(by_betting, 0.46, rate_tolerance(0.46, kComparisonTrials));
}

}  // namespace
}  // namespace forecheck
