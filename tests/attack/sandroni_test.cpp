#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "attack/toy_checks.hpp"
#include "forecheck/attack/attack.hpp"
#include "forecheck/attack/cheater.hpp"
#include "forecheck/attack/sandroni/search.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/game/play.hpp"

namespace forecheck::attacking {
namespace {

/// |sum of y - p| over days with p >= 1/2, plus the same over the others, is at most `most`.
Factory<Check> two_bins(double most) {
  return check_that([most](const Record& record, RandomStream& /*coins*/) {
    std::array<double, 2> sums{};
    for (std::size_t row = 0; row < record.rows(); ++row) {
      sums[record.forecasts[row] >= 0.5 ? 1 : 0] += record.outcomes[row] - record.forecasts[row];
    }
    return std::abs(sums[0]) + std::abs(sums[1]) <= most;
  });
}

TEST(Maximin, SolvesASmallGame) {
  // The first forecaster fails sequences 0 and 1, the next 1 and 2, the next 0 and 2, the last all.
  Maximin program(3);
  for (const unsigned failing : {0b011U, 0b110U, 0b101U, 0b111U}) {
    Failures failures(3);
    for (unsigned s = 0; s < 3; ++s) {
      if ((failing >> s & 1U) != 0) failures.set(s);
    }
    program.add(failures);
  }
  const MaximinSolution solution = program.solve({});
  EXPECT_NEAR(solution.worst, 1.0 / 3, 1e-9);
  EXPECT_EQ(solution.chances[3], 0);
  for (const double weight : solution.hardest) EXPECT_NEAR(weight, 1.0 / 3, 1e-6);
}

TEST(Sandroni, AMixturePassesEverySequenceThoughNoRoundDoes) {
  const SequenceSearch search = search_sequences(two_bins(3), {.days = 10, .slack = 0.1}).value();
  EXPECT_EQ(search.passing_everywhere, 0);
  EXPECT_GE(std::ranges::min(search.pass_rates), 0.92);
  EXPECT_GE(std::ranges::min(search.pass_rates), search.history.back().worst_so_far);
  EXPECT_TRUE(std::ranges::all_of(search.rounds, [](const Round& r) { return r.chance > 0; }));
}

// Ties at 1/2 decide this check, so the cheater must forecast to the bit what was judged.
TEST(Sandroni, TheReportedRatesAreThoseOfTheCheater) {
  constexpr std::size_t kDays = 6;
  const SequenceSearch search = search_sequences(two_bins(2), {kDays, 0.1}).value();
  const Pool sequences = make_pool("sequences", kDays);
  std::vector<double> rates(sequences.size());
  for (const Round& round : search.rounds) {
    Cheater follower(std::make_shared<const Strategy>(Strategy{.days = kDays, .rounds = {round}}),
                     {});
    for (std::size_t s = 0; s < sequences.size(); ++s) {
      const OwnedRecord record = play(*sequences[s].make(), follower, kDays, 0, 0);
      Figures figures(record.view());
      RandomStream coins;
      if (two_bins(2)()->judge(figures, coins).passed) rates[s] += round.chance;
    }
  }
  EXPECT_GT(search.rounds.size(), 1);
  for (std::size_t s = 0; s < rates.size(); ++s) EXPECT_NEAR(rates[s], search.pass_rates[s], 1e-9);
}

// By Markov's inequality this check fails any truth with probability at most its level.
TEST(Sandroni, PassesACompleteCheckOnTheWorstSequence) {
  constexpr double kError = 0.2;
  constexpr double kSlack = 0.02;
  const Factory<Check> check = make_check("likelihood_ratio(rival=iid(p=0.8))", kError);
  // After one round, all the rest is left to the columns that the linear program asks for.
  for (const auto rounds : {std::optional<std::size_t>(), std::optional<std::size_t>(1)}) {
    const SequenceSearch search = search_sequences(check, {7, kSlack, rounds}).value();
    EXPECT_TRUE(search.first_round.has(127));
    EXPECT_GE(search.hardest_honest, 1 - kError);
    EXPECT_GE(std::ranges::min(search.pass_rates), 1 - kError - kSlack);
  }
}

TEST(Sandroni, TheBiasedTestResistsOnAllSequences) {
  const Factory<Check> check = make_check("biased(alpha=1, beta=0.5)", kDefaultLevel);
  const AttackResult result = attack_sequences(check, {.days = 14}).value();
  EXPECT_EQ(result.headline, Headline::kResisted);
  EXPECT_EQ(result.pool.size, 16'384);
  EXPECT_LE(result.pool.worst.cheater, 0.174);
  EXPECT_EQ(result.pool.worst.honest, 1);
  EXPECT_EQ(result.obstacle->reason, Obstacle::Reason::kMixture);
  EXPECT_LE(result.obstacle->honest, 0.174);
}

// A digit a day ranks every sequence perfectly, but the two that have no AUC.
TEST(Sandroni, IsJoinedByTheOtherCheats) {
  const AttackResult result = attack_sequences(make_rule("auc > 0.99"), {.days = 9}).value();
  EXPECT_EQ(result.headline, Headline::kWhereTruthPasses);
  EXPECT_EQ(result.best().recipe.name(), "bisector");
  EXPECT_EQ(result.pool.best.beaten, 510);
  EXPECT_EQ(result.pool.truth_passes, 510);
}

TEST(Sandroni, GoesOnWhenTheCheckIsUndefinedOnRoundOne) {
  const AttackResult result =
      attack_sequences(make_check("spiegelhalter", kDefaultLevel), {.days = 6}).value();
  EXPECT_EQ(result.pool.worst.first_round, 0);
  EXPECT_TRUE(result.gameable());
}

TEST(Sandroni, DeclinesACheckThatTossesCoins) {
  EXPECT_FALSE(search_sequences(lottery(0.5), {.days = 4, .slack = 0.1}));
}

}  // namespace
}  // namespace forecheck::attacking
