#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "forecheck/core/parallel.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/game/trials.hpp"
#include "forecheck/hardness/diagonal/diagonal.hpp"
#include "forecheck/hardness/impostor/impostor.hpp"
#include "forecheck/natures/markov.hpp"
#include "hardness/games.hpp"
#include "support/tolerance.hpp"

namespace forecheck::hardness {
namespace {

Verdict on_diagonal(Forecaster& forecaster, BitSpan days, std::uint64_t trial = 0) {
  const auto check =
      diagonal_check([&](std::size_t) { return Bits(days.begin(), days.end()); }, kEpsilon);
  return face(forecaster, days, *check, 0, trial);
}

/// Says 1/2 on the eighth rival's days, and elsewhere what a sequence holds.
class Eighth final : public DeterministicForecaster {
 public:
  explicit Eighth(Bits sequence) : sequence_(std::move(sequence)) {}
  void expected_forecast(std::span<double> forecast) const override {
    forecast[0] = sequence_[day_];
    for (std::size_t round = 8; round < 20; ++round) {
      if (day_ + 1 == round * (round - 1) / 2 + 8) forecast[0] = 0.5;
    }
  }
  void observe(const ResolvedStep& /*step*/) override { ++day_; }

 private:
  void reset(std::size_t /*horizon*/, std::size_t /*classes*/) override { day_ = 0; }
  Bits sequence_;
  std::size_t day_ = 0;
};

/// Picks once: always 0, with chance 0.49, or always 0.9.
class Committed final : public Forecaster {
 public:
  void start(std::size_t /*horizon*/, std::size_t /*classes*/, RandomStream coins) override {
    said_ = coins.uniform() < 0.49 ? 0 : 0.9;
  }
  void expected_forecast(std::span<double> forecast) const override { forecast[0] = said_; }
  void forecast(std::span<double> rows) override { rows[0] = said_; }
  void observe(const ResolvedStep& /*step*/) override {}

 private:
  double said_ = 0;
};

TEST(Diagonal, ALoneRivalFailsFromDaySeven) {
  EXPECT_EQ(halvings_below(kEpsilon), 7);
  EXPECT_EQ(halvings_below(0.25), 3);
  const Bits days = diagonal_by_turns({always(0.5)}, 7);
  EXPECT_TRUE(on_diagonal(*always(0.5)(), BitSpan(days).first(6)).passed);
  EXPECT_FALSE(on_diagonal(*always(0.5)(), days).passed);
  EXPECT_EQ(diagonal_by_turns({[] { return std::make_unique<BaseRate>(); }}, 6), bits_of("010101"));
}

TEST(Diagonal, PassesTheTruthAndEveryOtherSequence) {
  const auto check = diagonal_check([](std::size_t days) { return Bits(days, 1); }, kEpsilon);
  Truth truth(std::make_unique<Scripted>(Bits(9, 1)));
  EXPECT_EQ(face(truth, Bits(9, 1), *check, 0).statistic, 0);
  EXPECT_FALSE(face(*always(0.5)(), Bits(9, 1), *check, 0).passed);
  EXPECT_TRUE(face(*always(0.5)(), bits_of("111111110"), *check, 0).vacuous);
}

TEST(Diagonal, TheEighthRivalLastsUntilItsBound) {
  Rivals rivals(7, always(0.2));
  rivals.push_back(always(0.5));
  const Bits days = diagonal_by_turns(rivals, 99);
  rivals.back() = [&] { return std::make_unique<Eighth>(days); };
  ASSERT_EQ(diagonal_by_turns(rivals, 99), days);
  EXPECT_EQ(turns_bound(8, kEpsilon), 99);
  Eighth eighth(days);
  const Verdict before = on_diagonal(eighth, BitSpan(days).first(98));
  EXPECT_TRUE(before.passed);
  EXPECT_DOUBLE_EQ(before.statistic.value(), std::log(1.0 / 64));
  EXPECT_FALSE(on_diagonal(eighth, days).passed);
}

TEST(Diagonal, AMixtureFailsEightRivalsByDayTen) {
  Rivals rivals = {[] { return std::make_unique<BaseRate>(); }};
  for (const double p : {0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0}) rivals.push_back(always(p));
  const Bits days = diagonal_by_mixture(rivals, 10);
  for (const auto& make : rivals) EXPECT_FALSE(on_diagonal(*make(), days).passed);
}

TEST(Diagonal, AMixtureFailsTheForecasterThatThePapersRuleLetsThrough) {
  constexpr std::size_t kGames = 4000;
  const Rivals tapes(100, [] { return std::make_unique<Committed>(); });
  const Bits mixed = diagonal_by_mixture(tapes, 14);
  // Outcome 0 is forecast below 1/2 with chance 0.51, so the paper's rule picks it every day.
  const Bits papers(200, 0);
  Committed forecaster;
  double passed = 0;
  for (std::size_t game = 0; game < kGames; ++game) {
    ASSERT_FALSE(on_diagonal(forecaster, mixed, game).passed);
    passed += on_diagonal(forecaster, papers, game).passed ? 1 : 0;
  }
  EXPECT_NEAR(passed / kGames, 0.49, mean_tolerance(kGames));
}

TEST(Diagonal, OneSequenceFailsEachClockedMachineInTime) {
  constexpr std::size_t kMachines = 60;
  const Bits days = diagonal_of_machines(turns_bound(kMachines, kEpsilon));
  EXPECT_EQ(std::set(days.begin(), days.end()).size(), 2);
  for (std::size_t k = 1; k <= kMachines; ++k) {
    const BitSpan start = BitSpan(days).first(turns_bound(k, kEpsilon));
    EXPECT_TRUE(std::ranges::equal(diagonal_of_machines(start.size()), start));
    EXPECT_FALSE(on_diagonal(*clocked_machine(k)(), start).passed) << clocked_machine_label(k);
  }
}

constexpr std::size_t kDays = 256;

ImpostorSearch search(bool spot_check = false) {
  return {std::make_unique<IndependenceCheck>(0.01, spot_check), Leaning(1, 0.25).forecaster()(),
          kDays, 0};
}

double share_of_seeds_passing(const Design& design) {
  const Generator generator(design, inverse_rank_function(design.set_size, kOutcomeModulus),
                            2 * kDays);
  const Tally tally =
      reduce_chunks(generator.seeds(), 4096, [&](std::size_t seed, std::size_t end) {
        ImpostorSearch own = search();
        Tally part;
        for (; seed < end; ++seed) {
          own.expand(generator, seed);
          part.merge({1, own.passes({}) ? 1U : 0U});
        }
        return part;
      });
  return static_cast<double>(tally.passed) / static_cast<double>(tally.trials);
}

double pass_rate(const Factory<Source>& source, std::size_t games) {
  const Game game{source, Leaning(1, 0.25).forecaster(),
                  [] { return std::make_unique<IndependenceCheck>(); }, kDays, 11};
  return static_cast<double>(game.run(0, games).passed) / static_cast<double>(games);
}

TEST(Generator, TheDesignsHaveTheirStatedSizes) {
  EXPECT_EQ(kSmallDesign.sets().size(), kSmallDesignSets);
  EXPECT_EQ(kLargeDesign.sets().size(), kLargeDesignSets);
  EXPECT_FALSE(outcome_generator(kLargeDesignSets + 1));
  EXPECT_THROW(Generator(kSmallDesign, Bits(256), kSmallDesignSets + 1), InputError);
}

TEST(IndependenceCheck, PassesIndependentDaysAndCatchesPersistence) {
  constexpr std::size_t kGames = 40'000;
  EXPECT_NEAR(pass_rate(Leaning(1, 0.25).nature(), kGames), 0.971, rate_tolerance(0.971, kGames));
  // The same long-run rate, with a lag-1 correlation of 0.6: ten standard errors.
  EXPECT_EQ(pass_rate([] { return std::make_unique<MarkovNature>(std::vector{0.1, 0.7}); }, 200),
            0);
}

TEST(Impostor, SmallGeneratorsCanBeToldFromChance) {
  EXPECT_NEAR(share_of_seeds_passing(kSmallDesign), 0.684, 0.0005);
  EXPECT_NEAR(share_of_seeds_passing(kLargeDesign), 0.818, 0.0005);
}

TEST(Impostor, SeedSixIsTheFirstToPassAndIsFarFromTheForecasts) {
  const ChallengeResult result = challenge_impostor(
      {[] { return std::make_unique<IndependenceCheck>(); }, 1, 0.25, kDays, 500}, {});
  const auto& facts = std::get<ImpostorFacts>(result.facts);
  const Impostor& found = facts.by_seed.value();
  EXPECT_EQ(found.seed, 6);
  EXPECT_EQ(std::ranges::count(found.sequence, '1'), 63);
  EXPECT_DOUBLE_EQ(found.distance, 0.5 - 0.25 + 2 * 0.25 * 63 / kDays);
  EXPECT_EQ(facts.least_distance, 0.25);
  EXPECT_EQ(found.pass_lower, 1);
  EXPECT_GE(facts.by_advice.value().distance, 0.25);
  EXPECT_GT(facts.dependence.value().entropy_of_days, 10 * 16);
  EXPECT_FALSE(facts.randomized);
}

TEST(Impostor, IsCertifiedAgainstARandomizedCheck) {
  const ChallengeResult result = challenge_impostor(
      {[] { return std::make_unique<IndependenceCheck>(0.01, true); }, 0.5, 0.25, kDays, 2000}, {});
  const auto& facts = std::get<ImpostorFacts>(result.facts);
  EXPECT_TRUE(facts.randomized);
  const double margin = std::sqrt(std::log(1000) / 4000);
  EXPECT_LE(facts.by_seed.value().pass_lower, 1 - margin);
  EXPECT_GT(facts.by_seed.value().pass_lower, 0.96 - margin - mean_tolerance(2000));
  EXPECT_GE(facts.by_seed.value().distance, 0.375);
}

TEST(Impostor, IsNotFoundForACheckThatPassesNobody) {
  ImpostorSearch hopeless(std::make_unique<IndependenceCheck>(1 - 1e-9),
                          Leaning(1, 0.25).forecaster()(), 64, 0);
  EXPECT_FALSE(hopeless.by_advice());
  EXPECT_FALSE(hopeless.by_seed(outcome_generator(128).value()));
}

TEST(Impostor, RandomAcceptedSeedsAlwaysPassThoughTheyAreFewerThanTheSequences) {
  const Factory<Source> source = [] {
    return std::make_unique<AcceptedSeedSource>(
        [] { return std::make_unique<IndependenceCheck>(); }, Leaning(1, 0.25));
  };
  EXPECT_EQ(pass_rate(source, 64), 1);
  // Among 1,500 draws of 2^16 seeds, a repeat is missing with probability below 1e-7. Independent
  // days would all but never repeat.
  const auto own = source();
  std::set<Bits> seen;
  for (std::size_t game = 0; game < 1500; ++game) {
    seen.insert(play(*own, *always(0.25)(), kDays, 0, game).outcomes);
  }
  EXPECT_TRUE(seen.size() > 1000 && seen.size() < 1500) << seen.size();
}

/// With half of the days chosen by fair coins, the ones and zeros among them are two binomials.
double exact_spot_check_rate(const Bits& days, double level) {
  const auto chances = [](std::ptrdiff_t count) {
    std::vector<double> row = {std::ldexp(1, -static_cast<int>(count))};
    for (std::ptrdiff_t k = 0; k < count; ++k) {
      row.push_back(row.back() * static_cast<double>(count - k) / static_cast<double>(k + 1));
    }
    return row;
  };
  const std::vector<double> ones = chances(std::ranges::count(days, 1));
  const std::vector<double> zeros = chances(std::ranges::count(days, 0));
  double rate = 0;
  for (std::size_t i = 0; i < ones.size(); ++i) {
    for (std::size_t j = 0; j < zeros.size(); ++j) {
      const auto chosen = static_cast<double>(i + j);
      const double z = (static_cast<double>(i) - chosen / 4) / std::sqrt(chosen * 3 / 16);
      if (std::erfc(std::abs(z) / std::sqrt(2)) > level) rate += ones[i] * zeros[j];
    }
  }
  return rate;
}

// Inequality (4) of the paper, for the generator and the check that the search really uses.
TEST(Generator, TheSecondScoresASeedAsFairCoinsWouldButLessExactlyThanThePaperAsks) {
  const Generator generator = outcome_generator(2 * kDays).value();
  const std::span<const RandomStream> streams = second_generator();
  ImpostorSearch plain = search();
  ImpostorSearch with_coins = search(true);
  double worst = 0;
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    plain.expand(generator, seed);
    if (!plain.passes({})) continue;
    with_coins.expand(generator, seed);
    const auto passed =
        std::ranges::count_if(streams, [&](auto coins) { return with_coins.passes(coins); });
    const double exact = exact_spot_check_rate(plain.days(), 0.01);
    const double error =
        std::abs(static_cast<double>(passed) / static_cast<double>(streams.size()) - exact);
    EXPECT_LE(error, rate_tolerance(exact, streams.size())) << seed;
    worst = std::max(worst, error);
  }
  EXPECT_GT(worst, 1.0 / (4 * kDays));
  EXPECT_GE(exact_spot_check_rate(with_coins.by_seed(generator).value().days, 0.01),
            1 - 1.0 / kDays);
}

}  // namespace
}  // namespace forecheck::hardness
