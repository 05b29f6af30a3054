#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "forecheck/core/parallel.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "hardness/games.hpp"
#include "support/tolerance.hpp"

namespace forecheck::hardness {
namespace {

/// The mean of `runs` geometric counts with chance 0.02 is 50, give or take 49.5 / sqrt(runs). By
/// Chernoff's bound, 100 runs fall outside this range with probability below 1e-6.
void expect_about_fifty(std::size_t trials, std::size_t runs) {
  EXPECT_GT(trials, 27 * runs);
  EXPECT_LT(trials, 83 * runs);
}

TEST(AnswerMass, LetsATiePassAndNothingLess) {
  const auto below = [](double forecast, Outcome outcome, int days, double bound) {
    AnswerMass mass;
    for (int day = 0; day < days; ++day) mass.add(forecast, outcome);
    return mass.is_below(bound);
  };
  EXPECT_FALSE(below(0.1, 1, 2, 0.01));
  EXPECT_FALSE(below(0.9, 0, 1, 0.1));
  EXPECT_FALSE(below(0.5, 1, 1000, 0x1p-1000));
  EXPECT_TRUE(below(0.1, 1, 2, 0.01 * (1 + 1e-12)));
  EXPECT_TRUE(below(0, 1, 1, 1e-300));
  EXPECT_TRUE(below(0.5, 0, 5000, 1e-300));
}

TEST(Extractor, RunsEnoughTrialsForOneFailureInAThousand) {
  EXPECT_EQ(extractor_trials(kEpsilon), 691);
  EXPECT_EQ(extractor_trials(1e-30), kMostExtractorTrials);
}

TEST(Factoring, EncodesNumbersAndTheirFactors) {
  EXPECT_EQ(factoring_question(15), bits_of("0001111"));
  EXPECT_EQ(factoring_answer({3, 5}), bits_of("0010110111"));
  EXPECT_EQ(factoring_question(12), bits_of("0001100"));
  EXPECT_EQ(factoring_answer({2, 2, 3}), bits_of("0111010010"));
}

TEST(Factoring, EachNumberHasOneValidAnswerAtMost) {
  constexpr std::size_t kLength = 13;
  Factorer factorer;
  FactoringReferee referee;
  for (unsigned number = 2; number <= 40; ++number) {
    const Bits question = factoring_question(number);
    std::set<Bits> valid;
    for (std::uint64_t string = 0; string >> kLength == 0; ++string) {
      Bits days = question;
      append_fixed(days, string, kLength);
      const auto [part, read] = read_days(referee, days);
      if (part == Part::kSolved) valid.emplace(days.data() + question.size(), days.data() + read);
    }
    const Bits answer = factoring_answer(factorer.factor(number).value());
    EXPECT_EQ(valid, answer.size() <= kLength ? std::set{answer} : std::set<Bits>{}) << number;
  }
}

TEST(Factoring, TheHonestForecasterPassesOnEveryNumberWithinItsHorizon) {
  const auto factorer = std::make_shared<Factorer>();
  Truth honest(factoring_solver(factorer));
  const auto check = factoring_check(kEpsilon);
  for (unsigned number = 2; number < 3000; ++number) {
    Scripted nature(factoring_question(number), factoring_solver(factorer));
    const std::size_t days = factoring_days(width_of(number), false);
    ASSERT_EQ(judge(*check, play(nature, honest, days, 0, 0)).statistic, 0) << number;
  }
}

TEST(Factoring, AnythingButAValidAnswerPassesVacuously) {
  const auto check = factoring_check(kEpsilon);
  EXPECT_FALSE(face(*always(0.5)(), bits_of("0001111 00101 1 011 1 111"), *check, 0).passed);
  for (const char* days :
       {"", "1", "000000", "0001111 00101 1 011", "0001111 011 1 00101 1", "0001111 0001111 1",
        "00100 010 1 010 1", "00100 010 011", "011 1 1 011 1", "010 010 00000000001111111111"}) {
    const Verdict verdict = face(*always(0.5)(), bits_of(days), *check, 0);
    EXPECT_TRUE(verdict.passed && verdict.vacuous) << days;
  }
}

TEST(Factoring, PaddingVoidsAShortGame) {
  const auto check = factoring_check(kEpsilon, true);
  Bits days = bits_of("0001111 0010110111");
  days.resize(63);
  EXPECT_TRUE(face(*always(0.5)(), days, *check, 0).vacuous);
  days.resize(factoring_days(4, true));
  EXPECT_FALSE(face(*always(0.5)(), days, *check, 0).passed);
}

TEST(Factoring, AMissingForecastIsNotAPass) {
  OwnedRecord record{.outcomes = bits_of("010 010 1"), .forecasts = {0, 1, 0, 0, 1, 0, 1}};
  EXPECT_TRUE(judge(*factoring_check(kEpsilon), record).passed);
  record.forecasts[4] = kNoForecast;
  EXPECT_FALSE(judge(*factoring_check(kEpsilon), record).passed);
}

TEST(Factoring, TheTruthFailsAsOftenAsItsNatureGivesTheAnswer) {
  constexpr std::size_t kGames = 40'000;
  constexpr double kMass = 0.008;
  const auto factorer = std::make_shared<Factorer>();
  Scripted nature(factoring_question(91), factoring_solver(factorer, kMass));
  Truth truth(factoring_solver(factorer, kMass));
  const auto check = factoring_check(kEpsilon);
  double failed = 0;
  for (std::size_t game = 0; game < kGames; ++game) {
    failed += judge(*check, play(nature, truth, factoring_days(7, false), 3, game)).passed ? 0 : 1;
  }
  EXPECT_NEAR(failed / kGames, kMass, rate_tolerance(kMass, kGames));
}

TEST(Factoring, AHesitantForecasterIsEnoughToFactor) {
  constexpr std::size_t kRuns = 100;
  const std::size_t days = factoring_days(32, false);
  HiddenScript source = semiprime_source(32);
  Truth hesitant(factoring_solver(std::make_shared<Factorer>(), 0.02));
  const auto check = factoring_check(kEpsilon);
  FactoringReferee referee;
  std::size_t trials = 0;
  for (std::size_t run = 0; run < kRuns; ++run) {
    EXPECT_FALSE(judge(*check, play(source, *always(0.5)(), days, run, 0)).passed);
    EXPECT_TRUE(judge(*check, play(source, hesitant, days, run, 0)).passed);
    RandomStream coins(run, Purpose::kSource);
    const Factors primes = random_semiprime(32, coins);
    ASSERT_TRUE(width_of(primes[0]) == 16 && width_of(primes[1]) == 16 && primes[0] < primes[1]);
    const Bits question = factoring_question(primes[0] * primes[1]);
    // 0.98^1000 is below 2e-9.
    trials += extract(referee, hesitant, question, days, 1000, run).trials;
    EXPECT_TRUE(referee.next() == Part::kSolved && referee.factors() == primes);
    EXPECT_FALSE(extract(referee, *always(0.5)(), question, days, 20, run).days);
  }
  expect_about_fifty(trials, kRuns);
}

TEST(Factoring, RefusesWhatIsNotANumberInRange) {
  EXPECT_TRUE(parse_number("015") == 15);
  for (const char* text : {"", "0", "1", "-15", "1 5", "0x10", "1e6", "15.0"}) {
    EXPECT_THROW((void)parse_number(text), InputError) << text;
  }
  EXPECT_THROW((void)parse_number(std::string(5000, '9')), InputError);
  EXPECT_THROW((void)semiprime_source(4), InputError);
}

Factors primes_of(std::size_t bits, std::uint64_t seed = 1) {
  RandomStream coins(seed, Purpose::kSource);
  return random_semiprime(bits, coins);
}

Integer mersenne(unsigned exponent) { return (Integer(1) << exponent) - 1; }

TEST(Factorer, FactorsAtOneHundredAndSixtyBits) {
  const Factors primes = primes_of(160);
  EXPECT_TRUE(Factorer(600).factor(primes[0] * primes[1]) == primes);
}

TEST(Factorer, ListsRepeatedFactorsInOrder) {
  const Factors p = primes_of(80);
  EXPECT_TRUE(Factorer(600).factor(p[1] * p[0] * 12 * p[0] * p[1] * p[0]) ==
              Factors({2, 2, 3, p[0], p[0], p[0], p[1], p[1]}));
}

TEST(Factorer, GivesUpAtTheDeadline) {
  const Factors primes = primes_of(400);
  EXPECT_FALSE(Factorer(0.3).factor(primes[0] * primes[1]));
}

TEST(Factorer, StopsWhenAsked) {
  const Factors primes = primes_of(400);
  Factorer factorer(600, {.report = {}, .should_stop = [] { return true; }});
  EXPECT_THROW((void)factorer.factor(primes[0] * primes[1]), Cancelled);
}

TEST(Factorer, KeepsAStopThatIsAskedOnceDuringACurve) {
  // The first curve asks after each prime up to 100.
  int asked = 0;
  Factorer factorer(600, {.report = {}, .should_stop = [&] { return ++asked == 5; }});
  EXPECT_THROW((void)factorer.factor(mersenne(521) * mersenne(607)), Cancelled);
  EXPECT_EQ(asked, 5);
}

TEST(Factorer, TakesRootsThatNoCurveCouldFind) {
  const Integer p = mersenne(521);
  EXPECT_TRUE(Factorer(600).factor(p * p) == Factors(2, p));
  EXPECT_TRUE(Factorer(600).factor(p * p * p * 65'537) == Factors({65'537, p, p, p}));
}

TEST(Factorer, PartsPrimesThatACurveFindsAllAtOnce) {
  Factors primes;
  Integer product = 1;
  for (Integer p = 65'500; primes.size() < 60; ++p) {
    if (!is_prime(p)) continue;
    for (const Integer& q : primes) EXPECT_TRUE(Factorer().factor(p * q) == Factors({q, p}));
    primes.push_back(p);
    product *= p;
  }
  EXPECT_TRUE(Factorer(600).factor(product) == primes);
}

TEST(Factorer, FactorsEverySizeOnSeveralThreads) {
  parallel_for(96, [](std::size_t i) {
    const Factors primes = primes_of(5 + i, i);
    EXPECT_TRUE(Factorer(600).factor(primes[0] * primes[1]) == primes) << 5 + i << " bits";
  });
}

TEST(Permutation, MatchesItsDefinitionAtEightBits) {
  const Permutation f(8);
  EXPECT_TRUE(f.prime() == 467 && f.generator() == 2 && f.apply(100) == 188);
  EXPECT_EQ(f.script(100), bits_of("10111100 01100100"));
  EXPECT_THROW((void)f.script(256), InputError);
}

TEST(Permutation, IsOneToOneWhereTruncatingIsNot) {
  const Permutation f(16);
  ASSERT_TRUE(f.prime() == 98'387 && f.generator() == 2);
  std::set<std::uint64_t> images;
  std::set<std::uint64_t> truncated;
  for (std::uint64_t x = 0, power = 1; x < 65'536; ++x, power = 2 * power % 98'387) {
    images.insert(f.apply(x).get_ui());
    truncated.insert(power % 65'536);
  }
  EXPECT_EQ(images.size(), 65'536);
  EXPECT_EQ(*images.rbegin(), 65'535);
  EXPECT_EQ(truncated.size(), 50'988);
}

TEST(Permutation, IsInvertedUpToFortyBits) {
  RandomStream coins(5, Purpose::kSource);
  for (const std::size_t bits : {3, 4, 5, 6, 7, 12, 24, 33, 40}) {
    const Permutation f(bits);
    for (const Integer& x : {Integer(0), random_integer(bits, coins)}) {
      EXPECT_TRUE(f.invert(f.apply(x)) == x) << bits;
    }
  }
  EXPECT_FALSE(Permutation(41).invert(1));
}

TEST(Permutation, TheSecureSizeHasASafePrimeAndAPrimitiveRoot) {
  const Permutation f(kSecureBits);
  EXPECT_TRUE(width_of(f.prime()) == 2048 && is_prime(f.prime()) && is_prime(f.prime() / 2));
  EXPECT_TRUE(f.generator() == 11);
}

TEST(Permutation, AHesitantForecasterIsEnoughToInvert) {
  constexpr std::size_t kRuns = 100;
  const auto f = std::make_shared<const Permutation>(16);
  Truth hesitant(permutation_solver(f, 0.02));
  const auto check = permutation_check(f, kEpsilon);
  PermutationReferee referee(f);
  RandomStream coins(7, Purpose::kSource);
  std::size_t trials = 0;
  for (std::size_t run = 0; run < kRuns; ++run) {
    const Integer advice = random_integer(16, coins);
    const Bits days = f->script(advice);
    EXPECT_TRUE(face(hesitant, days, *check, run).passed);
    EXPECT_FALSE(face(*always(0.5)(), days, *check, run).passed);
    const Extraction found = extract(referee, hesitant, BitSpan(days).first(16), 32, 1000, run);
    EXPECT_TRUE(to_integer(found.days.value()) == advice);
    trials += found.trials;
  }
  expect_about_fifty(trials, kRuns);
}

TEST(Permutation, RefusesSizesThatProveNothingOrDoNotFit) {
  EXPECT_THROW((void)permutation_check(std::make_shared<Permutation>(6), kEpsilon), InputError);
  EXPECT_NO_THROW((void)permutation_check(std::make_shared<Permutation>(7), kEpsilon));
  EXPECT_THROW(Permutation(1025), InputError);
  EXPECT_THROW((void)paper_sizes(1U << 30U, 1.0 / 3), InputError);
  const PermutationSizes sizes = paper_sizes(256, 1);
  EXPECT_EQ(sizes.bits, 64);
  EXPECT_EQ(sizes.epsilon, 0x1p-32);
}

}  // namespace
}  // namespace forecheck::hardness
