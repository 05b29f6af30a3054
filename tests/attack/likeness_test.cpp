#include "forecheck/attack/likeness.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

/// A row a day.
OwnedRecord dated_game(const std::string& spec, std::size_t days, std::uint64_t trial = 0) {
  const PoolMember nature = make_nature(spec);
  Truth truth(nature.make());
  OwnedRecord game = play(*nature.make(), truth, days, 12, trial);
  game.frame.days.resize(days);
  std::iota(game.frame.days.begin(), game.frame.days.end(), 20'000);
  return game;
}

// Spells of this strength cost no more than half the rows' worth, and each figure is a mean of
// terms with a range of at most 4.
TEST(Likeness, RecoversTheRatePersistenceAndSeason) {
  constexpr std::size_t kDays = 146'100;
  const double tolerance = mean_tolerance(kDays / 2, 4);
  const OwnedRecord game = dated_game(
      "seasonal(mean=0.3, amplitude=0.2, period=365.25, phase=0.125, persistence=0.3)", kDays);
  const Likeness likeness = likeness_of(game.view());
  // The first of its natures is the fit itself.
  const OwnedRecord again = dated_game(natures_like(likeness, 0).front(), kDays, 1);
  for (const Likeness& fit : {likeness, likeness_of(again.view())}) {
    EXPECT_NEAR(fit.rates.at(0), 0.3, tolerance);
    EXPECT_NEAR(fit.persistence, 0.3, tolerance);
    EXPECT_NEAR(fit.sine, 0.2 / std::numbers::sqrt2, tolerance);
    EXPECT_NEAR(fit.cosine, 0.2 / std::numbers::sqrt2, tolerance);
  }
}

TEST(Likeness, SeldomSeesAPatternInChance) {
  constexpr std::size_t kRecords = 1000;
  double seasons = 0;
  double spells = 0;
  for (std::uint64_t trial = 0; trial < kRecords; ++trial) {
    const OwnedRecord game = dated_game("iid(p=0.3)", 730, trial);
    seasons += likeness_of(game.view()).period > 0 ? 1 : 0;
    spells += likeness_of(game.view()).persistence != 0 ? 1 : 0;
  }
  EXPECT_LE(std::max(seasons, spells) / kRecords, 0.05 + rate_tolerance(0.05, kRecords));
}

TEST(Likeness, ItsNaturesDifferMoreWhenRowsAreFew) {
  const auto spread_of = [](std::size_t rows) {
    double squares = 0;
    const std::vector<std::string> specs = natures_like({rows, {0.3}}, 0);
    for (const std::string& spec : specs)
      squares += std::pow(dated_game(spec, 1).forecasts[0] - 0.3, 2);
    return std::sqrt(squares / static_cast<double>(specs.size()) * static_cast<double>(rows) /
                     0.21);
  };
  // In standard errors. The root mean square of 31 normal values is outside this once in a million.
  for (const std::size_t rows : {400, 40'000}) {
    EXPECT_GT(spread_of(rows), 0.4);
    EXPECT_LT(spread_of(rows), 1.9);
  }
}

TEST(Likeness, GivesValidNaturesForAnyOutcomes) {
  for (const char* spec :
       {"iid(p=0)", "iid(p=1)", "sequence(bits=01)", "changepoint(before=0, after=1)",
        "seasonal(mean=0.02, amplitude=0.02)", "sequence(bits=012, classes=4)"}) {
    for (const std::size_t days : {1, 2, 5, 400}) {
      const OwnedRecord game = dated_game(spec, days);
      for (const std::string& like : natures_like(likeness_of(game.view()), 0)) {
        EXPECT_EQ(make_nature(like).make()->classes(), game.kind.classes) << like;
      }
    }
  }
}

}  // namespace
}  // namespace forecheck
