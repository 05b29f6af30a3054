#include "forecheck/attack/training.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <memory>
#include <string>

#include "attack/toy_checks.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/cheater.hpp"
#include "forecheck/attack/scoreboard.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "support/tolerance.hpp"

namespace forecheck::attacking {
namespace {

Factory<Check> named(const std::string& spec) { return make_check(spec, kDefaultLevel); }

AttackResult attack_on(const Factory<Check>& check, const std::string& pool,
                       const AttackOptions& options) {
  return attack_pool(check, make_pool(pool, *options.days), {}, options);
}

TEST(Schedule, TakesTheFewestRoundsThatMeetTheSlack) {
  for (const std::size_t natures : {2, 128, 65'536}) {
    for (const double slack : {0.5, 0.1, 0.01}) {
      const auto rounds = static_cast<std::size_t>(rounds_for(slack, natures));
      EXPECT_LE(slack_after(rounds, natures), slack);
      EXPECT_GT(slack_after(rounds - 1, natures), slack);
    }
  }
  EXPECT_EQ(rounds_for(0.1, 1), 1);
  EXPECT_EQ(paper_samples(0.1, 1000), 922);  // 100 ln 10,000, rounded up.
}

TEST(Training, MultipliesEachWeightByBetaToItsPassRate) {
  const auto first_is_one =
      check_that([](const Record& record, RandomStream& /*coins*/) { return record.outcomes[0]; });
  const Arena arena(first_is_one, make_pool("[iid(p=0), iid(p=1)]", 1), 1, 0);
  const std::vector<double> weights = train(arena, 10, 3).rounds.at(4).weights();
  EXPECT_NEAR(weights[1] / weights[0], std::pow(1 + std::sqrt(2 * std::log(2) / 10), -4), 1e-12);
}

// It holds with certainty, for any check, fair or not. Each side is worked out from the saved
// weights.
TEST(Training, MeetsTheInequalityOfLemma12) {
  const auto arbitrary = check_that([](const Record& record, RandomStream& /*coins*/) {
    return std::fmod(1e4 * record.forecasts.back(), 1) < record.forecasts[3];
  });
  for (const auto& check : {named("kuiper"), named("ece(max=0.1)"), arbitrary, lottery(0.5)}) {
    for (const std::size_t rounds : {5, 60, 400}) {
      const Arena arena(check, make_pool("random_markov(count=24)", 30), 30, rounds);
      const Training training = train(arena, rounds, 1);
      double on_mixtures = training.history.back().on_mixture;
      for (std::size_t i = 0; i + 1 < rounds; ++i) {
        const std::vector<double> weights = training.rounds[i].weights();
        double here = 0;
        for (std::size_t j = 0; j < weights.size(); ++j) {
          here +=
              weights[j] * (training.rounds[i + 1].penalties[j] - training.rounds[i].penalties[j]);
        }
        ASSERT_NEAR(here, training.history[i].on_mixture, 1e-12);
        on_mixtures += here;
      }
      EXPECT_GE(training.history.back().worst_so_far,
                on_mixtures / static_cast<double>(rounds) - slack_after(rounds, arena.pool.size()));
    }
  }
}

TEST(Training, GivesTheSameCheaterOnBothPaths) {
  for (const char* spec : {"random_markov(count=40)", "random_markov(count=12, classes=3)"}) {
    const Pool pool = make_pool(spec, 50);
    const auto rounds_on = [&](Path path) {
      return train(Arena(named("spiegelhalter"), pool, 50, 0, path), 40, 2).rounds;
    };
    EXPECT_TRUE(rounds_on(Path::kFastest) == rounds_on(Path::kGeneral)) << spec;
  }
}

TEST(Training, OneGameForEachEstimateDoesAsWellAsTwenty) {
  AttackOptions options{.days = 60, .rounds = 1000, .trials = 4000};
  const auto worst = [&](const char* samples) {
    options.samples = samples;
    return attack_on(named("spiegelhalter"), "random_markov(count=32)", options).pool.worst.cheater;
  };
  EXPECT_NEAR(worst("1"), worst("20"), 2 * rate_tolerance(0.9, options.trials));
}

// Nobody can pass on the fair coin, and it would draw all the weight from the nature beside it.
TEST(Training, GivesUpNaturesThatCannotBeWon) {
  const Arena arena(make_rule("brier < 0.2"), make_pool("[iid(p=0.5), iid(p=0.95)]", 20), 20, 0);
  const auto rate_on_second = [&](double bar) {
    const Finalists finalists{{.rounds = train(arena, 4000, 1, bar).rounds}};
    return static_cast<double>(
               Certificate{arena, finalists, arena.pool}.run({0, 1000}).natures[1].cheater) /
           1000;
  };
  EXPECT_LT(rate_on_second(0) + mean_tolerance(1000), 0.5);
  EXPECT_GT(rate_on_second(0.5) - mean_tolerance(1000), 0.5);
  const Arena hopeless(lottery(0), arena.pool, 20, 0);
  EXPECT_LT(train(hopeless, 4000, 1, 0.5).rounds.size(), 20);
}

TEST(Certificate, PlaysTheGamesOfTheCheaterItself) {
  constexpr std::size_t kDays = 40;
  constexpr std::uint64_t kSeed = 11;
  const Arena arena(named("kuiper"), make_pool("random_markov(count=20)", kDays), kDays, kSeed);
  const auto strategy = std::make_shared<const Strategy>(
      Strategy{.days = kDays, .natures = {"listed"}, .rounds = train(arena, 50, 1).rounds});
  const Finalists finalists{*strategy, Recipe{.steering = Steering{.pace = 10}}};
  const Certificate certificate{arena, finalists, arena.pool};
  const CertificateTally whole = certificate.run({0, 200});
  for (std::size_t j = 0; j < arena.pool.size(); ++j) {
    const auto passes_of = [&](const Factory<Forecaster>& forecaster) {
      return Game{arena.pool[j].make, forecaster, named("kuiper"), kDays, kSeed}.run(0, 200).passed;
    };
    EXPECT_EQ(whole.natures[j].cheater,
              passes_of([&] { return std::make_unique<Cheater>(strategy, arena.pool); }));
    const std::string round_one = "bayes(pool=random_markov(count=20))";
    EXPECT_EQ(whole.natures[j].first_round, passes_of(make_forecaster(round_one).make));
    EXPECT_EQ(whole.natures[j].tuned,
              passes_of(make_forecaster(finalists.tuned->spec(round_one)).make));
    EXPECT_EQ(whole.natures[j].honest,
              passes_of([&] { return std::make_unique<Truth>(arena.pool[j].make()); }));
  }

  CertificateTally parts;
  for (const auto& [first, end] :
       {std::pair<std::uint64_t, std::uint64_t>{130, 200}, {0, 1}, {1, 1}, {1, 130}}) {
    parts.merge(certificate.run({first, end}));
  }
  EXPECT_TRUE(parts == whole);
}

TEST(Certificate, LeavesOnlyNaturesOnWhichEveryonePlainlyFails) {
  const AttackResult result = attack_on(
      make_rule("brier < 0.2"), "[iid(p=0.5), iid(p=0.1), hidden(between=[0, 1])]", {.days = 200});
  EXPECT_EQ(result.pool.natures[0].trials, 50);
  EXPECT_EQ(result.pool.natures[1].trials, 500);
  EXPECT_EQ(result.pool.natures[2].trials, 500);
  EXPECT_EQ(result.best().games, 1050);
}

// Every nature's true rate is 0.6, and each has coins of its own in effect, so a bound made for one
// nature or attacker at a time would be wrong somewhere in nearly every run.
TEST(Certificate, ItsBoundHoldsForAllNaturesAndAttackersAtOnce) {
  const auto hashed = check_that([](const Record& record, RandomStream& coins) {
    std::uint64_t bits = 0;
    for (const Outcome outcome : record.outcomes) bits = 2 * bits + outcome;
    bits ^= std::bit_cast<std::uint64_t>(record.forecasts[1]);
    return RandomStream(coins.bits(), Purpose::kCheck, bits).uniform() < 0.6;
  });
  constexpr std::size_t kRuns = 150;
  const Pool pool = make_pool("sequences(count=48)", 8);
  double wrong = 0;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const Arena arena(hashed, pool, 8, seed);
    const Finalists finalists{{.rounds = train(arena, 3, 1).rounds}, Recipe::of("base_rate")};
    const Scoreboard board = Scoreboard::of(Certificate{arena, finalists, arena.pool}.run({0, 40}),
                                            40, 0.5, kDefaultLevel);
    wrong += std::max({std::ranges::max(board.cheater.lower), std::ranges::max(board.tuned.lower),
                       std::ranges::max(board.first_round.lower)}) > 0.6;
  }
  EXPECT_LE(wrong / kRuns, kDefaultLevel + rate_tolerance(kDefaultLevel, kRuns));
}

struct Expected {
  std::string check;
  double honest;
  double cheater;
};

TEST(Theorem10, TheCheaterPassesWithinTheSlackOfTheTruth) {
  const AttackOptions options{.days = 100, .rounds = 2000, .trials = 2000};
  const Pool pool = make_pool("random_markov(order=2, count=128)", *options.days);
  const std::string rival =
      "mixture(of=[" + pool[0].spec + ", " + pool[1].spec + ", " + pool[2].spec + "])";
  for (const Expected& expected : {Expected{"spiegelhalter", 0.94, 0.90},
                                   {"kuiper", 0.97, 0.94},
                                   {"likelihood_ratio(rival=" + rival + ")", 0.99, 0.99}}) {
    SCOPED_TRACE(expected.check);
    const Arena arena(named(expected.check), pool, *options.days, 0);
    const Finalists finalists{{.rounds = train(arena, *options.rounds, 1).rounds}};
    const Scoreboard board =
        Scoreboard::of(Certificate{arena, finalists, arena.pool}.run({0, options.trials}),
                       options.trials, 0.5, kDefaultLevel);
    const PassRates worst = board.summary(board.cheater).worst;
    EXPECT_EQ(board.headline_for(board.cheater), Headline::kEverywhere);
    EXPECT_NEAR(worst.honest, expected.honest, rate_tolerance(expected.honest, options.trials));
    EXPECT_NEAR(worst.cheater, expected.cheater, rate_tolerance(expected.cheater, options.trials));
    EXPECT_GE(worst.cheater, worst.honest - slack_after(2000, pool.size()));
    // Training is what does it.
    EXPECT_LT(worst.first_round, worst.cheater - 2 * mean_tolerance(options.trials));
  }
}

TEST(Theorem10, HoldsWithThreeOutcomes) {
  const AttackOptions options{.days = 80, .trials = 1000};
  const AttackResult result =
      attack_on(named("spiegelhalter"), "random_markov(order=1, count=32, classes=3)", options);
  EXPECT_GE(result.pool.worst.cheater_lower, 0.95 - options.slack - mean_tolerance(options.trials));
}

// With 16 days, the truth fails this check with probability below 2^16 / 2^20.
TEST(Theorem10, HoldsForClockedMachinesWithAdvice) {
  const AttackOptions options{.days = 16};
  const AttackResult result =
      attack_on(mass_at_least(0x1p-20), "machines(count=12, steps=100, advice=2)", options);
  EXPECT_EQ(result.pool.size, 48);
  EXPECT_GE(result.pool.worst.cheater, 1 - 1.0 / 16 - options.slack);
}

TEST(Theorem10, CarriesOverToPublicState) {
  const auto three_days = check_that([](const Record& record, RandomStream& coins) {
    Figures figures(record);
    return record.rows() == 3 && mass_at_least(0.025)()->judge(figures, coins).passed;
  });
  std::string pool;
  for (const char* seed : {"0", "1", "2", "3"}) {
    pool += std::string(", public_state(bits=2, precision=8, seed=") + seed + ")";
  }
  const AttackResult result =
      attack_on(three_days, "[" + pool.substr(2) + "]", {.days = 3, .rounds = 200, .trials = 2000});
  EXPECT_EQ(result.cheater.turns(), 9);
  EXPECT_GT(result.pool.worst.cheater_lower, 0.8);
}

TEST(Theorem10, ASmallPoolLetsTheBiasedTestBeGamed) {
  const AttackResult result =
      attack_on(named("biased(alpha=1, beta=0.5)"), "sequences(count=16)", {.days = 14});
  EXPECT_TRUE(result.gameable());
  EXPECT_GE(result.pool.worst.cheater, 1 - rate_tolerance(0.99, result.trials));
}

TEST(Obstacle, IsANatureWhoseTruthFails) {
  const AttackResult result =
      attack_on(named("biased(alpha=1, beta=0.3)"), "[iid(p=0.9), iid(p=0.5)]", {.days = 100});
  ASSERT_FALSE(result.gameable());
  EXPECT_EQ(result.pool.best.beaten, 1);
  EXPECT_EQ(result.obstacle->reason, Obstacle::Reason::kNature);
  EXPECT_EQ(result.obstacle->natures.at(0).label, "iid(p=0.5)");
  EXPECT_EQ(result.obstacle->honest, 0);
}

// Each nature's truth is sure and right. The truth of an even mixture of them cannot be.
TEST(Obstacle, IsAMixtureWhoseTruthFails) {
  const AttackResult result = attack_on(mass_at_least(0.9), "[iid(p=0), iid(p=1)]", {.days = 5});
  ASSERT_FALSE(result.gameable());
  EXPECT_EQ(result.pool.worst.honest, 1);
  EXPECT_EQ(result.obstacle->reason, Obstacle::Reason::kMixture);
  EXPECT_EQ(result.obstacle->natures.at(1).weight, 0.5);
  EXPECT_EQ(result.obstacle->honest, 0);
}

TEST(Obstacle, MayBeOnlyTooLittleWork) {
  // Equal weights give the last nature 1/4, and their truth passes 3/4 of the time. With
  // three outcomes, no other cheat passes.
  const auto attack = [](const AttackOptions& options) {
    const std::string first = "iid(p=[1, 0, 0]), ";
    return attack_on(mass_at_least(0.3), "[" + first + first + first + "iid(p=[0, 1, 0])]",
                     options);
  };
  EXPECT_EQ(attack({.days = 5, .rounds = 1}).obstacle.value().reason,
            Obstacle::Reason::kTooFewRounds);
  EXPECT_EQ(attack({.days = 5, .trials = 3}).obstacle.value().reason,
            Obstacle::Reason::kTooFewGames);
  EXPECT_TRUE(attack({.days = 5}).gameable());
}

TEST(Attack, PromisesNothingOutsideThePool) {
  const AttackResult result =
      attack_pool(named("calibration"), make_pool("[iid(p=0.1), iid(p=0.2)]", 100),
                  make_pool("[iid(p=0.15), iid(p=0.9)]", 100), {.days = 100});
  EXPECT_TRUE(result.gameable());
  EXPECT_EQ(result.also_on->best.beaten, 1);
  EXPECT_EQ(result.also_on->natures[1].rates.cheater, 0);
}

TEST(Attack, StopsWhenAsked) {
  for (const int updates : {3, 30}) {  // In training, then in the certificate.
    std::atomic<int> left = updates;
    const Progress progress{.report = {}, .should_stop = [&] { return --left < 0; }};
    EXPECT_THROW(static_cast<void>(attack_pool(lottery(1), make_pool("random_markov", 9), {},
                                               {.days = 9, .rounds = 10}, progress)),
                 Cancelled);
  }
}

}  // namespace
}  // namespace forecheck::attacking
