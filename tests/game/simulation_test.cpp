#include "forecheck/game/simulation.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <string>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/game/simulation_result.hpp"
#include "forecheck/stats/numerics/clopper_pearson.hpp"
#include "support/refusal.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

using testing::HasSubstr;

Simulation simulation_of(const std::string& check, const std::string& pool,
                         const std::string& forecaster, std::size_t days, std::uint64_t trials,
                         const Measures& measures = {.truth = true}) {
  return {.natures = make_pool(pool, days),
          .forecaster = make_forecaster(forecaster),
          .check = make_check(check, kDefaultLevel),
          .days = days,
          .trials = trials,
          .seed = 1929,
          .measures = measures};
}

SimulationResult result_of(const Simulation& simulation) {
  simulation.validate();
  return summarise(simulation, simulation.run(0, simulation.games()), kDefaultLevel);
}

TEST(ClopperPearson, MatchesClosedFormsAndCoversEveryRate) {
  EXPECT_NEAR(clopper_pearson(0, 20, 0.05).upper, 1 - std::pow(0.025, 0.05), 1e-14);
  EXPECT_NEAR(clopper_pearson(1, 20, 0.05).lower, 1 - std::pow(0.975, 0.05), 1e-14);
  EXPECT_EQ(clopper_pearson(20, 20, 0.05).upper, 1);
  constexpr int kTrials = 30;
  double worst = 0;
  for (int percent = 1; percent < 100; ++percent) {
    const double rate = percent / 100.0;
    double missed = 0;
    double chance = std::pow(1 - rate, kTrials);
    for (int k = 0; k <= kTrials; ++k) {
      const Interval interval = clopper_pearson(k, kTrials, 0.05);
      if (rate < interval.lower || rate > interval.upper) missed += chance;
      chance *= rate / (1 - rate) * (kTrials - k) / (k + 1);
    }
    worst = std::max(worst, missed);
  }
  EXPECT_TRUE(0.04 < worst && worst <= 0.05) << worst;
}

std::vector<std::uint64_t> counts_in(const SimulationTally& tally) {
  std::vector<std::uint64_t> counts = {tally.passes.games, tally.undefined.games};
  for (const NatureTally& n : tally.natures) {
    counts.insert(counts.end(),
                  {n.forecaster.trials, n.forecaster.passed, n.truth.passed, n.sequences.trials,
                   n.sequences.passed, n.far, n.passed_far, n.distance_units});
  }
  return counts;
}

TEST(Simulation, TalliesTheSameHoweverTheGamesAreSplit) {
  const Simulation simulation =
      simulation_of("ece(max=0.12)", "random_markov(count=7)", "foster_vohra", 80, 50,
                    {.truth = true, .distance = 0.2, .replays = 10, .epsilon = 0.3});
  SimulationTally merged;
  for (const auto& [first, end] : {std::pair(0, 1), {1, 50}, {50, 50}, {50, 173}, {173, 350}}) {
    merged.merge(simulation.run(first, end));
  }
  EXPECT_EQ(counts_in(merged), counts_in(simulation.run(0, 350)));
  EXPECT_TRUE(0 < merged.passes.games && merged.passes.games < 350);
}

TEST(Simulation, ReportsProgressAndStopsWhenAsked) {
  std::atomic<std::uint64_t> seen = 0;
  const Progress progress{[&](std::string_view, std::uint64_t done, std::uint64_t) { seen = done; },
                          [&] { return seen >= 10; }};
  const Simulation endless = simulation_of("ks", "iid", "truth", 100, kMaxGames);
  EXPECT_THROW(std::ignore = endless.run(0, kMaxGames, progress), Cancelled);
}

TEST(Simulation, FindsTheWorstNatureForEachDefinition) {
  // The truth has a Brier score of 1/4 on the fair coin, and 0 on the others.
  const SimulationResult result = result_of(
      simulation_of(rule_spec("brier < 0.1"), "[sequence(bits=1), iid, sequence(bits=0)]",
                    "constant(p=0.8)", 200, 100, {.truth = true, .distance = 0.1, .replays = 5}));
  const PoolFigures& pool = result.pool.value();
  EXPECT_EQ(result.pass_rate.count, 100U);
  EXPECT_EQ(pool.completeness.nature, 1U);
  EXPECT_NEAR(pool.completeness.rate.interval.upper, 1 - std::pow(0.025 / 3, 0.01), 1e-14);
  EXPECT_EQ(pool.weak_soundness.rate.count, 0U);
  EXPECT_EQ(pool.above, 1U);
  EXPECT_EQ(pool.surely_above, 1U);
  EXPECT_EQ(result.strong_soundness->passed_far.nature, 0U);
  EXPECT_EQ(result.strong_soundness->passed_far.rate.count, 100U);
  EXPECT_NEAR(result.strong_soundness->mean_distance, (0.2 + 0.3 + 0.8) / 3, 1e-8);
}

TEST(Simulation, DistanceIsHalfTheL1NormAndMustBeExceeded) {
  const auto strong = [](double distance) {
    return *result_of(simulation_of("ks", "iid(p=[0.2, 0.3, 0.5])", "constant(p=[0.3, 0.4, 0.3])",
                                    30, 10, {.distance = distance}))
                .strong_soundness;
  };
  EXPECT_NEAR(strong(0.2).mean_distance, 0.2, 1e-8);
  EXPECT_EQ(strong(0.2).far, 0U);
  EXPECT_EQ(strong(0.19).far, 10U);
}

TEST(Simulation, TellsLuckyCoinsFromLuckyOutcomes) {
  constexpr std::uint64_t kTrials = 4000;
  const auto reliable_share = [&](const std::string& check, const std::string& forecaster) {
    const SimulationResult result = result_of(
        simulation_of(check, "iid", forecaster, 1, kTrials, {.truth = true, .replays = 40}));
    EXPECT_NEAR(result.pass_rate.value(), 0.5, rate_tolerance(0.5, kTrials));
    return result.pool->sequences->rate.value();
  };
  const std::string guessed_right = rule_spec("brier == 0");
  EXPECT_NEAR(reliable_share(guessed_right, "constant(p=1)"), 0.5, rate_tolerance(0.5, kTrials));
  // 38 of 40 fair flips come out right on under 1e-9 of the sequences.
  EXPECT_EQ(reliable_share(guessed_right,
                           "lua(source='function forecast() return math.random(0, 1) end')"),
            0);
  EXPECT_EQ(
      reliable_share("lua(source='function check() return math.random() < 0.5 end')", "truth"), 0);
}

TEST(Simulation, PublicStateHelpsTheTruthAndIsHiddenFromChecksAndOtherForecasters) {
  const std::string sees_days = "lua(source='function check(r) return r.rows == 300 end')";
  const std::string counts_days =
      "lua(source='function forecast(h) assert(days == 300 and #h < 300) return 0.5 end')";
  EXPECT_EQ(result_of(simulation_of(sees_days, "public_states(count=2)", counts_days, 300, 3))
                .pass_rate.count,
            6U);
  const SimulationResult result = result_of(
      simulation_of("knowledge", "public_states(bits=5, count=4)", "persistence", 300, 100));
  EXPECT_LE(result.pass_rate.value(), kDefaultLevel + rate_tolerance(kDefaultLevel, 400));
  EXPECT_GT(result.pool->completeness.rate.value(), 0.5);
}

// With probabilities uniform on 0 to 1, the truth's Brier score is 1/6, and nobody else's is under
// 1/4 on average. A fixed list is learned at once.
TEST(Simulation, HiddenProbabilitiesAreNewInEachGameAndKnownOnlyToTheTruth) {
  const auto passes = [](const std::string& nature) {
    const std::string bayes = "bayes(pool=" + nature + ")";
    const Simulation games = simulation_of(rule_spec("brier < 0.21"), nature, bayes, 4000, 20);
    const NatureTally tally = games.run(0, 20).natures.front();
    return std::pair(tally.truth.passed, tally.forecaster.passed);
  };
  EXPECT_THAT(passes("hidden(between=[0, 1])"), testing::Pair(20, 0));
  EXPECT_THAT(passes("segments(k=1, between=[0, 1])"), testing::Pair(20, 20));
  // Within a long segment, past outcomes give its probability away.
  EXPECT_THAT(passes("hidden(k=20, between=[0, 1])"), testing::Pair(20, 20));
}

TEST(Simulation, RefusesImpossibleSizesAndPlayersThatDoNotFit) {
  const auto refusal = [](const Simulation& s) { return refusal_of([&] { s.validate(); }); };
  EXPECT_THAT(refusal(simulation_of("ks", "iid", "truth", 5, 0)), HasSubstr("--trials is 0"));
  EXPECT_THAT(refusal(simulation_of("ks", "iid", "truth", 1ULL << 40U, 1)), HasSubstr("--days"));
  EXPECT_THAT(refusal(simulation_of("ks", "random_markov", "truth", 1'000'000, 1000)),
              HasSubstr("100,000,000,000"));
  Simulation reads_state = simulation_of("ks", "iid", "base_rate", 5, 1);
  reads_state.forecaster.state_bits = 2;
  EXPECT_THAT(refusal(reads_state), HasSubstr("reads 2 bits of public state"));
}

TEST(Theorem19, TheTruthPassesOnBiasedNaturesWithinTheBoundButNotOnAFairCoin) {
  constexpr std::uint64_t kTrials = 5000;
  const std::string check = "biased(alpha=0.5, beta=0.3)";
  const double bound = std::exp(-0.5 * 0.09 * 200 / 2);
  const SimulationResult result = result_of(simulation_of(
      check,
      "[biased(alpha=0.5, beta=0.3), biased(beta=0.3), markov(p=[0.8, 0.2]), sequence(bits=01)]",
      "truth", 200, kTrials));
  const double error = 1 - result.pool->completeness.rate.value();
  EXPECT_LE(error, bound + rate_tolerance(bound, kTrials));
  EXPECT_EQ(result_of(simulation_of(check, "iid", "truth", 200, 100)).pass_rate.count, 0U);
}

TEST(Theorem19, NobodyTriedPassesOnManyRandomSequences) {
  constexpr std::size_t kSequences = 2000;
  const double bound = std::exp(-2 * std::pow(0.3, 4) * 200);
  const double root = std::sqrt(bound);  // Definition 15's form, by Markov's inequality.
  for (const char* forecaster :
       {"constant(p=1)", "majority", "base_rate", "persistence(order=3)", "foster_vohra(grid=1)"}) {
    const SimulationResult result =
        result_of(simulation_of("biased(alpha=1, beta=0.3)", "sequences(count=2000)", forecaster,
                                200, 5, {.truth = true, .epsilon = root}));
    EXPECT_LE(result.pass_rate.value(), bound + rate_tolerance(bound, kSequences)) << forecaster;
    EXPECT_LE(static_cast<double>(result.pool->above) / kSequences,
              root + rate_tolerance(root, kSequences));
    EXPECT_EQ(result.pool->completeness.rate.value(), 1);
  }
  // Soundness is against that class only.
  EXPECT_GT(
      result_of(simulation_of("biased(alpha=1, beta=0.3)", "iid(p=0.8)", "majority", 200, 100))
          .pass_rate.value(),
      0.5);
}

TEST(Theorem19, AGuesserPassesExactlyTheSequencesWithElevenRightOfFourteen) {
  for (const char* forecaster : {"constant(p=1)", "majority"}) {
    const SimulationResult result =
        result_of(simulation_of("biased(alpha=1, beta=0.5)", "sequences", forecaster, 14, 1));
    EXPECT_EQ(result.pass_rate.count, 364U + 91 + 14 + 1);
    EXPECT_LE(result.pass_rate.value(), std::exp(-2 * std::pow(0.5, 4) * 14));
  }
}

/// Each of the theorem's errors is at most exp(-2 n^(1/3)) a game. From n = 1,000 that is 2e-9, so
/// these tests expect none.
constexpr std::size_t kSegments = 1000;

SimulationResult segment_games(std::size_t k, const std::string& pool,
                               const std::string& forecaster, double distance,
                               std::size_t measured_every) {
  return result_of(
      simulation_of("segment(k=" + std::to_string(k) + ")", pool, forecaster, k * kSegments, 2,
                    {.truth = true, .distance = distance, .segment_size = measured_every}));
}

double certified_distance(std::size_t k) { return 4 / std::cbrt(k) + 2 / std::cbrt(kSegments); }

TEST(Theorem29, TheTruthPassesAndNobodyTriedPassesFromBeyondTheCertifiedDistance) {
  const std::string pool =
      "[segments(k=512), segments(k=512, between=[0.7, 1]), "
      "segments(k=512, between=[0, 0.3]), segments(k=512, xor=true)]";
  for (const char* forecaster : {"constant(p=0)", "constant(p=0.9)"}) {
    const SimulationResult result =
        segment_games(512, pool, forecaster, certified_distance(512), 512);
    EXPECT_EQ(result.pool->completeness.rate.value(), 1);
    EXPECT_EQ(result.vacuous_passes.games, 0U);
    EXPECT_GT(result.strong_soundness->far, 0U) << "or the next line could not fail";
    EXPECT_EQ(result.strong_soundness->passed_far.rate.count, 0U);
  }
  const SimulationResult nearer = segment_games(512, "segments(k=512)", "constant", 0.1, 512);
  EXPECT_EQ(nearer.strong_soundness->passed_far.rate.value(), 1) << "it certifies nothing finer";
}

TEST(Theorem29, HoldsOnXorSegmentsForTheMarginalProbabilityButNotForEachDays) {
  const std::string nature = "segments(k=4095, xor=true)";
  const double distance = certified_distance(4095);
  const SimulationResult wrong = segment_games(4095, nature, "majority", distance, 4095);
  EXPECT_EQ(wrong.pool->completeness.rate.value(), 1);
  EXPECT_EQ(wrong.strong_soundness->far, 2U);
  EXPECT_EQ(wrong.strong_soundness->passed_far.rate.count, 0U);
  // All but 12 days of a segment are certain, given those before, so 1/2 is far from them.
  const SimulationResult marginal = segment_games(4095, nature, "constant", distance, 1);
  EXPECT_EQ(marginal.strong_soundness->passed_far.rate.count, 2U);
}

}  // namespace
}  // namespace forecheck
