#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <vector>

#include "attack/toy_checks.hpp"
#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "support/simd_targets.hpp"

namespace forecheck::attacking {
namespace {

constexpr std::size_t kGameDays = 101;  // Not a whole number of blocks.
constexpr std::uint64_t kGameSeed = 7;

double next_of(const Nature& nature) {
  double next = 0;
  nature.distribution({&next, 1});
  return next;
}

/// Uneven weights, spanning `depth` nats.
std::vector<double> uneven(std::size_t natures, double depth) {
  Round round{.step = depth / 10};
  for (std::uint32_t j = 0; j < natures; ++j) round.penalties.push_back(j * 7 % 11);
  return round.weights();
}

/// A game against each of up to a batch of the opponents, spread over their pool.
GameBatch games_against(const Pool& opponents, const Arena& arena, const Prior& prior) {
  const std::size_t games = std::min(GameBatch::kMaxGames, opponents.size());
  std::vector<std::size_t> natures(games);
  for (std::size_t game = 0; game < games; ++game) natures[game] = game * opponents.size() / games;
  Player player(arena, opponents, arena.make_check);
  GameBatch batch;
  player.deal(natures, 0, batch);
  player.forecast(prior, batch, Seat::kCheater);
  return batch;
}

double largest_gap(GameBatch first, GameBatch second) {
  double gap = 0;
  for (std::size_t game = 0; game < first.games(); ++game) {
    for (std::size_t i = 0; i < first.turns() * first.width(); ++i) {
      const double here = std::abs(first.forecasts(game, Seat::kCheater)[i] -
                                   second.forecasts(game, Seat::kCheater)[i]);
      if (std::isnan(here)) return 1;
      gap = std::max(gap, here);
    }
  }
  return gap;
}

TEST(Posterior, ForecastsThePosteriorMeanToSixDecimals) {
  Posterior posterior(make_pool("[iid(p=0.2), iid(p=0.8)]", 3));
  posterior.set_weights(std::vector{0.75, 0.25});
  posterior.start(3);
  EXPECT_EQ(next_of(posterior), 0.35);
  posterior.observe(1);  // The weights are now as 3 to 4, and the mean is 3.8 / 7.
  EXPECT_EQ(next_of(posterior), 0.542857);
}

TEST(Posterior, FallsBackOnTheBaseRateAfterAnImpossibleHistory) {
  Posterior posterior(make_pool("[sequence(bits=0000), sequence(bits=0100)]", 4));
  posterior.set_weights(std::vector{0.5, 0.5});
  posterior.start(4);
  posterior.observe(1);
  EXPECT_EQ(next_of(posterior), 1.5 / 2);
  posterior.observe(1);
  posterior.observe(0);
  EXPECT_EQ(next_of(posterior), 2.5 / 4);
}

struct Case {
  const char* pool;
  const char* opponents;
  double depth;
};

constexpr Case kCases[] = {
    {"standard", "standard", 5},
    {"random_markov(order=2, count=70)", "random_markov(order=2, count=70)", 20},
    {"random_markov(order=1, count=9)", "random_markov(order=1, count=9)", 400},
    {"random_markov(order=1, count=21, classes=3)", "random_markov(order=1, count=21, classes=3)",
     5},
    {"sequences(count=40)", "sequences(count=40)", 5},
    // Outcomes from outside the pool, and then ones that it rules out.
    {"random_markov(order=1, count=33)", "standard", 5},
    {"sequences(count=40)", "standard", 5}};

TEST(FastPath, MakesTheForecastsOfTheGeneralPath) {
  for (const Case& each : kCases) {
    SCOPED_TRACE(std::string(each.pool) + " against " + each.opponents);
    const Pool pool = make_pool(each.pool, kGameDays);
    const Pool opponents = make_pool(each.opponents, kGameDays);
    const Arena fast(lottery(1), pool, kGameDays, kGameSeed);
    const Arena general(lottery(1), pool, kGameDays, kGameSeed, Path::kGeneral);
    ASSERT_TRUE(fast.table && !general.table);
    const auto games = [&](const Arena& arena, Precision precision) {
      return games_against(opponents, arena,
                           arena.prior(uneven(pool.size(), each.depth), precision));
    };
    const GameBatch expected = games(general, Precision::kExact);
    on_every_simd_target([&] {
      // One unit, for a mean that falls on a half.
      EXPECT_LE(largest_gap(games(fast, Precision::kExact), expected), 1.001 / kForecastUnits);
      if (std::string(each.pool) != each.opponents) return;
      EXPECT_LE(largest_gap(games(fast, Precision::kOwnPool), expected), 1.001 / kForecastUnits);
      // What was dropped was a ten-thousandth; it gains a hundredfold in one game of a hundred.
      EXPECT_LE(largest_gap(games(fast, Precision::kTraining), expected),
                std::sqrt(kTrainingShare));
    });
  }
}

TEST(FastPath, DrawsTheOutcomesThatPlayDoes) {
  for (const char* spec : {"standard", "random_markov(order=2, count=40, classes=4)"}) {
    const Arena arena(lottery(1), make_pool(spec, kGameDays), kGameDays, kGameSeed);
    constexpr std::uint64_t kTrial = 3;
    std::vector<std::size_t> natures(GameBatch::kMaxGames);
    std::iota(natures.begin(), natures.end(), 5);
    GameBatch batch;
    Player(arena).deal(natures, kTrial, batch);
    for (std::size_t game = 0; game < batch.games(); ++game) {
      const PoolMember& nature = arena.pool[natures[game]];
      Truth truth(nature.make());
      const OwnedRecord expected = play(*nature.make(), truth, kGameDays, kGameSeed, kTrial);
      const Record dealt = batch.record(game, Seat::kTruth);
      EXPECT_TRUE(std::ranges::equal(expected.outcomes, dealt.outcomes)) << nature.label;
      EXPECT_TRUE(std::ranges::equal(expected.forecasts, dealt.forecasts)) << nature.label;
    }
  }
}

// The kernel is handed every outcome in advance, and a check could find a leak of even one bit.
void expect_no_leak(const char* pool) {
  const Arena arena(lottery(1), make_pool(pool, kGameDays), kGameDays, kGameSeed);
  on_every_simd_target([&] {
    for (const Precision precision : {Precision::kExact, Precision::kTraining}) {
      const Prior prior = arena.prior(uneven(arena.pool.size(), 5), precision);
      GameBatch original = games_against(arena.pool, arena, prior);
      for (std::size_t day = 0; day < kGameDays; ++day) {
        GameBatch changed = original;
        for (std::size_t game = 0; game < changed.games(); ++game)
          changed.outcomes(game)[day] ^= 1U;
        arena.table->locate(changed);
        Player(arena).forecast(prior, changed, Seat::kCheater);
        for (std::size_t game = 0; game < changed.games(); ++game) {
          ASSERT_TRUE(std::equal(changed.forecasts(game, Seat::kCheater),
                                 changed.forecasts(game, Seat::kCheater) + day + 1,
                                 original.forecasts(game, Seat::kCheater)));
        }
      }
    }
  });
}

TEST(FastPath, NoForecastDependsOnItsOwnOutcomeOrALaterOne) {
  expect_no_leak("random_markov(count=50)");
  // Every forecast falls half way between two that can be published.
  expect_no_leak("[iid(p=0.3141595), iid(p=0.3141595), iid(p=0.3141595)]");
}

TEST(FastPath, ForecastsOfSeveralClassesSumToOne) {
  const Arena arena(lottery(1), make_pool("random_markov(count=8, classes=5)", kGameDays),
                    kGameDays, 0);
  GameBatch batch = games_against(arena.pool, arena, arena.prior(uneven(8, 1), Precision::kExact));
  for (std::size_t day = 0; day < kGameDays; ++day) {
    double sum = 0;
    for (const double p : batch.forecast(0, Seat::kCheater, day)) sum += p;
    EXPECT_NEAR(sum, 1, 1e-12);
  }
}

TEST(FastPath, IsNotTakenByAPoolThatHasNoTable) {
  EXPECT_FALSE(NatureTable::compile(make_pool("[iid(p=0.3), machine(index=1)]", 9), 9));
  EXPECT_FALSE(NatureTable::compile(make_pool("standard", 50'000), 50'000));
}

}  // namespace
}  // namespace forecheck::attacking
