// Games on amounts: the natures, Bayes' rule on them, and the cheats.

#include <gtest/gtest.h>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <string>
#include <vector>

#include "forecheck/attack/games/amount_posterior.hpp"
#include "forecheck/attack/likeness.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/game/amount_game.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

const Levels kAsked = {0.05, 0.5, 0.9};

AmountGame game_on(const PoolMember& nature, std::size_t days, std::uint64_t trial) {
  AmountGame game;
  game.deal(*nature.amounts, days, {1996, Purpose::kSource, trial});
  return game;
}

/// The shares of the outcomes below each quantile, and not above it.
struct Shares {
  std::vector<double> below = std::vector<double>(kAsked.size());
  std::vector<double> up_to = below;
  std::size_t days = 0;

  void add(std::span<const double> outcomes, std::span<const double> quantiles) {
    days += outcomes.size();
    for (std::size_t i = 0; i < quantiles.size(); ++i) {
      below[i % kAsked.size()] += outcomes[i / kAsked.size()] < quantiles[i] ? 1 : 0;
      up_to[i % kAsked.size()] += outcomes[i / kAsked.size()] <= quantiles[i] ? 1 : 0;
    }
  }
  /// Each day's hit less its chance is a martingale's step, of range 1.
  [[nodiscard]] bool fit_the_levels() const {
    bool fit = true;
    for (std::size_t j = 0; j < kAsked.size(); ++j) {
      fit = fit && below[j] / static_cast<double>(days) < kAsked[j] + mean_tolerance(days) &&
            up_to[j] / static_cast<double>(days) > kAsked[j] - mean_tolerance(days);
    }
    return fit;
  }
};

TEST(Noise, AgreesWithBoost) {
  for (const unsigned degrees : {0, 3, 4, 5, 10, 31}) {
    const Noise noise(degrees);
    const double stretch = degrees == 0 ? 1 : std::sqrt(degrees / (degrees - 2.0));
    const auto expect_as = [&](const auto& exact) {
      for (int step = 0; step < 27; ++step) {
        const double z = 0.37 * step - 4.9;
        EXPECT_NEAR(noise.at(z).below / cdf(exact, z * stretch), 1, 1e-6) << degrees << " " << z;
        EXPECT_NEAR(noise.at(z).density / (stretch * pdf(exact, z * stretch)), 1, 1e-4);
        EXPECT_NEAR(noise.density(z) / (stretch * pdf(exact, z * stretch)), 1, 1e-12);
      }
      for (const double level : {1e-4, 0.01, 0.5, 0.95})
        EXPECT_NEAR(noise.quantile(level) * stretch, quantile(exact, level), 1e-6);
    };
    if (degrees == 0) expect_as(boost::math::normal());
    if (degrees > 0) expect_as(boost::math::students_t(degrees));
  }
}

TEST(AmountNatures, DrawOutcomesThatFitTheTruthAndTheirPublicFace) {
  for (const PoolMember& nature : make_pool("standard", 1, nullptr, kAsked)) {
    SCOPED_TRACE(nature.spec);
    EXPECT_EQ(make_nature(nature.spec, kAsked).spec, nature.spec);
    const AmountGame game = game_on(nature, 40'000, 0);
    const auto alone = make_forecaster("bayes(pool=[" + nature.spec + "])", kAsked).of_amounts;
    for (const std::vector<double>& quantiles : {game.truth(), game.forecasts_of(alone, {})}) {
      Shares shares;
      shares.add(game.outcomes(), quantiles);
      EXPECT_TRUE(shares.fit_the_levels());
    }
  }
}

TEST(AmountBayes, IsTheTruthOfItsOwnMixtureAndNotOfAnother) {
  const Pool pool = make_pool("standard", 1, nullptr, kAsked);
  const auto bayes = make_forecaster("bayes", kAsked).of_amounts;
  Shares own;
  Shares other;
  RandomStream picks(1, Purpose::kShuffle);
  // Games are so short that the posterior is always a broad mixture.
  for (std::uint64_t trial = 0; trial < 12'000; ++trial) {
    for (Shares* shares : {&own, &other}) {
      const AmountGame game =
          game_on(pool[shares == &own ? picks.below(pool.size()) : 3], 3, trial);
      shares->add(game.outcomes(), game.forecasts_of(bayes, {}));
    }
  }
  EXPECT_TRUE(own.fit_the_levels());
  EXPECT_FALSE(other.fit_the_levels());
}

TEST(AmountBayes, GivesTheQuantilesOfAMixtureWorkedOutByHand) {
  const Pool pool = make_pool("[noise, noise(mean=3, sd=2)]", 1, nullptr, kAsked);
  const std::vector outcomes = {1.5, 0.0};
  std::vector<double> quantiles(6);
  attacking::forecast_amounts(pool, std::vector{0.3, 0.7}, attacking::Precision::kExact, outcomes,
                              quantiles);
  const boost::math::normal first;
  const boost::math::normal second(3, 2);
  const double after = 0.3 * pdf(first, 1.5) / (0.3 * pdf(first, 1.5) + 0.7 * pdf(second, 1.5));
  for (std::size_t i = 0; i < quantiles.size(); ++i) {
    const double weight = i < 3 ? 0.3 : after;
    const double level = kAsked[i % 3];
    EXPECT_NEAR(weight * cdf(first, quantiles[i]) + (1 - weight) * cdf(second, quantiles[i]), level,
                1e-2 * std::min(level, 1 - level));
  }
}

TEST(AmountForecasters, SeeNoOutcomeBeforeTheyForecastItAndGiveRisingQuantiles) {
  constexpr std::size_t kDays = 40;
  const AmountGame game = game_on(make_nature("noise(persistence=0.5, df=4)", kAsked), kDays, 0);
  std::vector<std::string> specs = {"steered(of=bayes, misses=2, pace=0.3)", "rigged(misses=3)"};
  for (const CatalogSection& section : list_catalog()) {
    for (const CatalogEntry& entry : section.entries) {
      if (section.kind == "amount_forecasters" && entry.name != "truth" && entry.name != "cheater")
        specs.emplace_back(entry.name);
    }
  }
  ASSERT_GT(specs.size(), 5);
  for (const std::string& spec : specs) {
    const AmountForecaster forecaster = make_forecaster(spec, kAsked).of_amounts;
    const std::vector<double> said = game.forecasts_of(forecaster, {});
    for (std::size_t day = 0; day < kDays; ++day) {
      std::vector outcomes(game.outcomes().begin(), game.outcomes().end());
      for (double& later : std::span(outcomes).subspan(day)) later = 1e7 - later;
      std::vector<double> again(said.size());
      forecaster(outcomes, {}, again);
      const std::size_t known = (day + 1) * kAsked.size();
      ASSERT_TRUE(std::ranges::equal(std::span(said).first(known), std::span(again).first(known)))
          << spec << day;
      ASSERT_TRUE(std::ranges::is_sorted(std::span(again).subspan(known - 3, 3))) << spec;
      ASSERT_TRUE(std::ranges::all_of(again, [](double q) { return std::isfinite(q); })) << spec;
    }
  }
}

TEST(AmountGame, MeasuresWidthAndCapitalAgainstTheTruth) {
  for (const Levels& levels : {kAsked, Levels{0.01}, Levels{0.99}}) {
    const AmountGame game = game_on(make_nature("noise(mean=5)", levels), 10, 0);
    std::vector<double> shrunk = game.truth();
    for (double& quantile : shrunk) quantile = 5 + 0.8 * (quantile - 5);
    EXPECT_NEAR(game.relative_size(shrunk).value(), 0.8, 1e-12);
  }
  const AmountGame game = game_on(make_nature("noise", {0.5}), 10, 0);
  EXPECT_FALSE(game.relative_size(game.truth()));
}

TEST(AmountLikeness, FindsTheTraitsThatANatureHasAndNoOthers) {
  const auto fitted = [](const char* spec) {
    const AmountGame game = game_on(make_nature(spec, kAsked), 4000, 0);
    return *make_nature(natures_like(game.outcomes(), 0).front(), kAsked).amounts;
  };
  // Each tolerance is over six standard errors.
  const AmountNature plain = fitted("noise(mean=100, sd=5)");
  EXPECT_NEAR(plain.sd, 5, 0.4);
  EXPECT_EQ(plain.persistence + plain.amplitude + plain.shock + plain.noise.degrees(), 0);
  const AmountNature weekly =
      fitted("noise(mean=30, sd=3, amplitude=6, phase=0.3, persistence=0.5, counts=true)");
  EXPECT_TRUE(weekly.counts && weekly.period == 7);
  EXPECT_NEAR(weekly.amplitude, 6, 0.6);
  EXPECT_NEAR(weekly.phase, 0.3, 0.02);
  EXPECT_NEAR(weekly.persistence, 0.5, 0.09);
  const AmountNature returns = fitted("noise(sd=0.01, shock=0.1, memory=0.87, df=4)");
  EXPECT_TRUE(returns.shock > 0 && returns.noise.degrees() > 0);
}

}  // namespace
}  // namespace forecheck
