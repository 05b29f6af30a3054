#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <vector>

#include "forecheck/checks/figure_table.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/forecasters/constant.hpp"
#include "forecheck/forecasters/foster_vohra.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/forecasters/tricks/bisector.hpp"
#include "forecheck/forecasters/tricks/padding.hpp"
#include "forecheck/forecasters/tricks/steering.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/natures/markov.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kTrickGames = 2000;

Tricked on_constant(double p, std::unique_ptr<Trick> trick) {
  return {std::make_unique<Constant>(std::vector{p}), std::move(trick)};
}

/// A figure of each of many games at a steady rate.
std::vector<double> figures_of(const char* name, Tricked forecaster, double rate,
                               std::size_t days) {
  MarkovNature nature({rate});
  std::vector<double> values;
  for (std::uint64_t trial = 0; trial < kTrickGames; ++trial) {
    const OwnedRecord game = play(nature, forecaster, days, kSeed, trial);
    Figures figures(game.view());
    values.push_back(find_figure(name)->of(figures).value());
  }
  return values;
}

double share_within(const std::vector<double>& values, double low, double high) {
  const auto inside = std::ranges::count_if(values, [&](double x) { return low < x && x < high; });
  return static_cast<double>(inside) / kTrickGames;
}

// These are the figures of docs/attack.md, which are from twice as many games.
TEST(Bisector, FakesLessAucWithFewerDecimals) {
  const std::array<std::pair<double, std::size_t>, 3> games = {
      {{0.5, 100}, {0.5, 365}, {0.05, 365}}};
  const std::map<std::uint64_t, std::array<double, 3>> rates = {
      {12, {1, 1, 1}}, {6, {1, 0.74, 0.97}}, {3, {0.85, 0.01, 0.71}}, {2, {0.48, 0, 0.35}}};
  for (const auto& [decimals, expected] : rates) {
    for (std::size_t i = 0; i < games.size(); ++i) {
      const std::vector<double> aucs = figures_of(
          "auc", on_constant(0.5, std::make_unique<Bisector>(Bisection{.decimals = decimals})),
          games[i].first, games[i].second);
      constexpr double kQuotedTo = 0.005;
      EXPECT_NEAR(share_within(aucs, 0.6, 2), expected[i],
                  kQuotedTo + rate_tolerance(expected[i], kTrickGames))
          << decimals;
    }
  }
}

TEST(Bisector, WritesNoMoreDecimalsThanItMayAndNoCertainty) {
  MarkovNature nature({0.03});
  Tricked forecaster = on_constant(0.001, std::make_unique<Bisector>(Bisection{.decimals = 2}));
  for (const double p : play(nature, forecaster, 500, kSeed, 0).forecasts) {
    EXPECT_EQ(p, std::round(100 * p) / 100);
    EXPECT_GT(p, 0);
  }
}

TEST(Padder, MultipliesTheOddsAfterRaisingThem) {
  EXPECT_DOUBLE_EQ(Padder({.odds = 3}).peek(0.25), 0.5);
  EXPECT_DOUBLE_EQ(Padder({.odds = 0.5, .power = 2}).peek(0.8), 8.0 / 9);
  EXPECT_EQ(Padder({.odds = 3, .power = 2}).peek(1), 1);
}

TEST(Steering, LandsItsFigureFarMoreOftenThanTheTruthDoes) {
  struct Aim {
    const char* figure;
    Steering steering;
    double low, high;
  };
  for (const auto& [figure, steering, low, high] :
       std::vector<Aim>{{"ece", {"ece", 0, 0, 40}, 0, 0.01},
                        {"spiegelhalter_p", {"z", 0.1, 0.5, 3}, 0.9, 1},
                        {"brier", {"brier", 0.22}, 0.215, 0.225},
                        {"log", {"log", 0.64}, 0.63, 0.65},
                        {"spherical", {"spherical", 0.25}, 0.245, 0.255},
                        {"skill", {"skill", -0.2}, -0.22, -0.18}}) {
    const auto landed = [&, figure = figure, low = low, high = high](const Steering& settings) {
      return share_within(figures_of(figure, on_constant(0.25, make_steerer(settings)), 0.25, 365),
                          low, high);
    };
    EXPECT_GT(landed(steering), landed({.after = 1}) + 0.2 + 2 * mean_tolerance(kTrickGames))
        << figure;
  }
}

// The forecaster beneath must learn from its own forecasts, however late the outcomes come.
TEST(Tricked, LeavesTheForecasterBeneathAsItWas) {
  MarkovNature nature({0.3});
  FosterVohra plain;
  OwnedRecord record = play(nature, plain, 60, kSeed, 0);
  record.forecasts[7] = kNoForecast;
  for (RowIndex end = 3; end <= 60; end += 3) record.frame.step_ends.push_back(end);
  record.frame.timing.lead = 2;
  Tricked padded(std::make_unique<FosterVohra>(), std::make_unique<Padder>(Padding{2}));
  const std::vector<double> honest = stand_in(plain, record.view(), {});
  const std::vector<double> said = stand_in(padded, record.view(), {});
  for (std::size_t row = 0; row < said.size(); ++row) {
    EXPECT_TRUE(row == 7 || said[row] == Padder({2}).peek(honest[row])) << row;
  }
}

}  // namespace
}  // namespace forecheck
