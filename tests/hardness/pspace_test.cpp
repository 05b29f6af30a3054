#include <gtest/gtest.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "forecheck/core/parallel.hpp"
#include "forecheck/hardness/pspace/prover.hpp"
#include "hardness/games.hpp"
#include "support/temp_file.hpp"

namespace forecheck::hardness {
namespace {

constexpr const char* kEquality = "p cnf 2 2\na 1 0\ne 2 0\n1 -2 0\n-1 2 0\n";

Formula parse(const std::string& text) { return parse_qdimacs(text, "f.qdimacs"); }

Formula drawn(std::uint64_t seed, std::size_t variables, std::size_t clauses, std::size_t width) {
  RandomStream coins(seed, Purpose::kSource);
  return random_formula(variables, clauses, width, 0.3, coins);
}

OwnedRecord game(const Formula& formula, const ProverOptions& nature, Forecaster& forecaster,
                 std::uint64_t seed = 0) {
  Scripted posed(encode(formula), proving_nature(nature));
  return play(posed, forecaster, pspace_days(formula), seed, 0);
}

/// The value of an honest proof, which the verifier has to accept.
bool proved_value(const Formula& formula, std::uint64_t seed = 0) {
  const Bits days = game(formula, {}, *always(0.5)(), seed).outcomes;
  Verifier verifier;
  EXPECT_EQ(read_days(verifier, days), std::pair(Part::kSolved, days.size()));
  return days[encode(formula).size()] == 1;
}

bool depqbf_value(const std::string& text) {
  const TempFile file("f.qdimacs", text);
  // NOLINTNEXTLINE(bugprone-command-processor): the path is our own.
  const int status = std::system(("depqbf '" + file.path() + "' >/dev/null").c_str());
  EXPECT_TRUE(WEXITSTATUS(status) == 10 || WEXITSTATUS(status) == 20) << "is depqbf installed?";
  return WEXITSTATUS(status) == 10;
}

Polynomial polynomial(std::initializer_list<std::int64_t> coefficients) {
  Polynomial result;
  for (const std::int64_t c : coefficients) result.push_back(Element::reduced(kModulus + c));
  return result;
}

TEST(Field, DividesExactly) {
  for (const Element a : polynomial({0, 1, -1, 12'345})) {
    for (const Element b : polynomial({1, 2, -1, -987'654'321})) EXPECT_EQ(a / b * b, a);
  }
}

std::vector<Element> rising_roots(const Polynomial& f) {
  std::vector<Element> found = roots(f);
  std::ranges::sort(found, {}, &Element::value);
  return found;
}

TEST(Field, FindsEachRootOnceAndNoOthers) {
  EXPECT_EQ(rising_roots(polynomial({7})), polynomial({}));
  EXPECT_EQ(rising_roots(polynomial({0, 0, -1, 0, 1})), polynomial({0, 1, -1}));
  RandomStream coins(1, Purpose::kSource);
  Polynomial product = polynomial({5, 0, 5});  // The modulus is 3 mod 4, so -1 is not a square.
  std::vector<Element> expected;
  for (std::uint64_t i = 0; i < 30; ++i) {
    ASSERT_EQ(rising_roots(product), expected);
    // Small negative roots are the ones that meet the method's shifts.
    const Element root = i % 2 == 0 ? kZero - Element{i / 2} : Element{coins.below(kModulus)};
    for (std::uint64_t repeat = 0; repeat <= i % 3; ++repeat) {
      Polynomial scaled = product;
      for (Element& coefficient : scaled) coefficient = coefficient * root;
      product.insert(product.begin(), kZero);
      product = difference(product, scaled);
    }
    expected.insert(std::ranges::find_if(expected, [&](Element e) { return e.value > root.value; }),
                    root);
  }
}

TEST(Prover, SendsTheWorkedExample) {
  const std::vector<Polynomial> expected = {polynomial({1, 0}), polynomial({1, -1, 1}),
                                            polynomial({-2, 5}), polynomial({-4, 9, 0}),
                                            polynomial({-6, -29, 42})};
  const std::vector<std::uint64_t> challenges = {2, 3, 5, 7, 11};
  Prover prover(parse(kEquality));
  EXPECT_TRUE(prover.value());
  std::vector<Element> point(2);
  Bits days = joined(encode(prover.formula()), {1});
  Round round;
  for (std::size_t i = 0; i < expected.size(); ++i, round = round.next()) {
    EXPECT_EQ(prover.message(round, point), expected[i]) << "round " << i;
    point[round.variable] = {challenges[i]};
    for (const Element c : expected[i]) append_fixed(days, c.value, kElementBits);
    append_fixed(days, challenges[i], kChallengeBits);
  }
  Verifier verifier;
  EXPECT_EQ(read_days(verifier, days).first, Part::kSolved);
  EXPECT_EQ(verifier.claim().value, 4757);
}

TEST(Prover, AgreesWithDepQbfOnRandomFormulas) {
  std::size_t true_ones = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const Formula formula = drawn(seed, 12, 4 + seed % 16, 3);
    const bool value = proved_value(formula, seed);
    EXPECT_EQ(value, depqbf_value(to_qdimacs(formula))) << to_qdimacs(formula);
    true_ones += value ? 1 : 0;
  }
  EXPECT_TRUE(true_ones > 40 && true_ones < 160) << "the sample should hold both values";
}

TEST(Prover, IsAcceptedOnEveryShape) {
  for (std::size_t variables = 1; variables <= 9; ++variables) {
    for (std::size_t width = 0; width <= variables; ++width) {
      for (const std::size_t clauses : {0, 1, 3, 20}) {
        const Formula formula = drawn(width + clauses, variables, clauses, width);
        EXPECT_EQ(parse(to_qdimacs(formula)), formula);
        const bool value = proved_value(formula);
        EXPECT_TRUE(clauses == 0 ? value : width > 0 || !value);
      }
    }
  }
}

TEST(Prover, ProvesTwentySixVariablesAlikeOnAnyThreads) {
  const Formula formula = drawn(1, 26, 78, 3);
  EXPECT_EQ(proved_value(formula), depqbf_value(to_qdimacs(formula)));
  const Formula dense = drawn(2, 21, 12, 3);
  std::array<Bits, 2> proofs;
  for (const std::size_t threads : {1, 2}) {
    run_on_threads(threads,
                   [&] { proofs[threads - 1] = game(dense, {}, *always(0.5)()).outcomes; });
  }
  EXPECT_EQ(proofs[0], proofs[1]);
}

TEST(Verifier, RejectsEveryChangeToTheProversBits) {
  const Formula formula = parse(kEquality);
  Truth honest(proving_nature());
  const OwnedRecord record = game(formula, {}, honest);
  Verifier verifier;
  std::size_t changed = 0;
  for (std::size_t day = encode(formula).size(); day < record.outcomes.size(); ++day) {
    if (record.forecasts[day] == 0.5) continue;
    Bits days = record.outcomes;
    days[day] ^= 1U;
    EXPECT_EQ(read_days(verifier, days).first, Part::kVoid) << "day " << day;
    ++changed;
  }
  EXPECT_EQ(changed, 1 + 13 * kElementBits);
}

TEST(Verifier, RejectsTheModulusAsASecondSpellingOfZero) {
  Bits days = joined(encode(parse(kEquality)), {1});
  append_fixed(days, 1, kElementBits);
  append_fixed(days, kModulus, kElementBits);
  Verifier verifier;
  EXPECT_EQ(read_days(verifier, days).first, Part::kVoid);
}

TEST(Verifier, RejectsALieThatIsNeverLucky) {
  Verifier verifier;
  const Bits days = game(drawn(3, 5, 6, 3), {.lies_until = 999}, *always(0.5)()).outcomes;
  EXPECT_EQ(read_days(verifier, days), std::pair(Part::kVoid, days.size()));
}

TEST(Verifier, RejectsMalformedFormulas) {
  Verifier verifier;
  for (const char* days : {"1 010 0 010 0010", "010 010 00 011 0010 01", "010 010 00 011 01 01"}) {
    EXPECT_EQ(read_days(verifier, bits_of(days)).first, Part::kVoid) << days;
  }
  EXPECT_EQ(read_days(verifier, Bits(100, 0)).first, Part::kVoid);
}

TEST(PspaceCheck, OnlyTheWaryProverPassesEverything) {
  const auto check = pspace_check(kEpsilon);
  Truth wary(proving_nature());
  Truth plain(proving_nature({.expects_luck = false}));
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Formula formula = drawn(seed, 3, 1 + seed % 5, 2);
    EXPECT_EQ(judge(*check, game(formula, {}, plain, seed)).statistic, 0);
    EXPECT_EQ(judge(*check, game(formula, {}, wary, seed)).statistic, 0);
    EXPECT_FALSE(judge(*check, game(formula, {}, *always(0.5)(), seed)).passed);
    EXPECT_FALSE(judge(*check, game(formula, {.lies_until = 0}, plain, seed)).passed);
    const Verdict verdict = judge(*check, game(formula, {.lies_until = 0}, wary, seed));
    EXPECT_TRUE(verdict.passed && !verdict.vacuous);
  }
}

TEST(PspaceCheck, TheWaryProverPassesWheneverTheLiarGetsLucky) {
  const auto check = pspace_check(kEpsilon);
  const Formula formula = drawn(4, 4, 9, 4);
  Truth wary(proving_nature());
  for (std::size_t round = 0; round < Schedule(formula).rounds(); ++round) {
    const Verdict verdict = judge(*check, game(formula, {.lies_until = round}, wary, round));
    EXPECT_TRUE(verdict.passed && !verdict.vacuous) << "round " << round;
  }
}

TEST(PspaceCheck, TheWaryProverPassesOnRandomDays) {
  const auto check = pspace_check(kEpsilon);
  Truth wary(proving_nature());
  RandomStream coins(9, Purpose::kSource);
  for (int run = 0; run < 500; ++run) {
    Bits days(400);
    for (Outcome& day : days) day = coins.uniform() < (run % 10) / 9.0 ? 1 : 0;
    EXPECT_TRUE(face(wary, days, *check, 0).passed) << to_text(days);
  }
}

TEST(PspaceCheck, AHesitantForecasterIsEnoughToDecide) {
  constexpr std::size_t kRuns = 30;
  Truth hesitant(proving_nature({.mass = 0.02}));
  Verifier verifier;
  std::size_t trials = 0;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const Formula formula = drawn(seed, 4, 1 + seed % 6, 2);
    const std::size_t days = pspace_days(formula);
    const Extraction found = extract(verifier, hesitant, encode(formula), days, 1000, seed);
    EXPECT_EQ(found.days.value().front() == 1, depqbf_value(to_qdimacs(formula)));
    trials += found.trials;
    // The extractor tosses the challenges itself, so a liar gets no luck.
    Truth liar(proving_nature({.lies_until = 0}));
    EXPECT_FALSE(extract(verifier, liar, encode(formula), days, 5, seed).days);
  }
  // Chernoff's bound for 30 geometric counts with mean 50, at 1e-6.
  EXPECT_TRUE(trials > 15 * kRuns && trials < 118 * kRuns) << trials;
}

TEST(Schedule, KeepsTheTruthsExtraErrorBelowAMillionth) {
  const Schedule schedule(drawn(0, 28, 84, 3));
  EXPECT_EQ(schedule.rounds(), 434);
  EXPECT_LT(static_cast<double>(schedule.total_degree()) * kForeseenChallenge, 1e-6);
}

TEST(Qdimacs, ReadsWhatPeopleWrite) {
  for (const char* text : {
           "c hello\r\nc\r\np cnf 2 2\r\na 1 0\r\ne 2 0\r\n1 -2 0\r\n-1 2 0",
           "p cnf 2 2\ra 1 0\re 2 0\r1 -2 0\r-1 2 0\r",
           "\n  p  cnf\t2 2 \na 1 0 e\n2 0\n\n1\nc in a clause\n-2\n0 -1 2 0\n%\n0\n",
           "p cnf 90 3\ne 0\na 70 0\ne 4 0\n-4 70 70 0\n4 -4 70 0\n4 -70 0\n",
       }) {
    EXPECT_EQ(parse(text), parse(kEquality)) << text;
  }
  EXPECT_EQ(encode(parse(kEquality)), bits_of("010 011 10  011 01 1010  011 11 0010"));
}

TEST(Qdimacs, AgreesWithDepQbfOnEdgeCases) {
  for (const char* text :
       {"p cnf 2 2\na 1 0\n1 -2 0\n-1 2 0\n", "p cnf 2 2\n1 -2 0\n-1 2 0\n", "p cnf 0 0\n",
        "p cnf 1 2\ne 1 0\n1 0\n0\n", "p cnf 1 1\na 1 0\n1 -1 0\n", "p cnf 1 1\na 1 0\n1 0\n",
        "p cnf 3 1\na 3 0\na 1 0\ne 2 0\n2 0\n"}) {
    EXPECT_EQ(proved_value(parse(text)), depqbf_value(text)) << text;
  }
}

TEST(Qdimacs, RefusesAMalformedFileByLine) {
  std::string crowded = "p cnf 31 0\n\ne";
  for (int variable = 1; variable <= 31; ++variable) crowded += " " + std::to_string(variable);
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "line 1: the file ends without a header"},
      {"c\n1 2 0\n", "line 2: the header must come first"},
      {"p cnf 2\n", "line 1: the header is malformed"},
      {"p dnf 2 1\n", "line 1: the header is malformed"},
      {"p cnf 1 0\r\np cnf 1 0\r\n", "line 2: there is a second header"},
      {"p cnf 2 1\n1 x 0\n", "line 2: \"x\" is not a variable's number"},
      {"p cnf 2 1\n1 99999999999999999999 0\n", "line 2: \"99999999999999999999\" is not"},
      {"p cnf 2 1\n\n1 -3 0\n", "line 3: variable 3 is beyond"},
      {"p cnf 2 1\na 1 0\ne 1 0\n", "line 3: variable 1 is quantified twice"},
      {"p cnf 2 1\na -1 0\n", "line 2: a quantifier holds -1"},
      {"p cnf 2 1\na 1\ne 2 0\n", "line 3: the quantifier before this one has no end"},
      {"p cnf 2 1\n1 0\na 2 0\n", "line 3: a quantifier follows a clause"},
      {"p cnf 2 1\n1\n2\n", "line 2: this clause has no end"},
      {"p cnf 2 1\n1 0\n2 0\n", "line 3: a clause is beyond the header's 1 clause"},
      {"c\np cnf 2 2\n1 0\n", "line 2: the header promises 2 clauses, and the file holds 1"},
      {"p cnf 2 10001\n", "line 1: the formula has 10,001 clauses"},
      {crowded, "line 3: the formula has more than 30 variables"}};
  for (const auto& [text, message] : cases) {
    try {
      (void)parse(text);
      ADD_FAILURE() << "accepted: " << text;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("f.qdimacs, " + message)) << error.what();
    }
  }
}

}  // namespace
}  // namespace forecheck::hardness
