#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <map>
#include <string>

#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

Json challenge(const std::string& arguments) {
  const ProgramRun done = run_shell("forecheck challenge " + arguments + " --json");
  EXPECT_EQ(done.status, 0) << done.err;
  return done.json();
}

/// Games passed against a nature, by each kind of forecaster.
std::map<std::string, int> passes(const Json& result, const std::string& nature = "question") {
  std::map<std::string, int> by_role;
  for (const Json& game : result["games"]) {
    if (game["nature"] == nature) by_role[game["role"]] += game["passed"].get<int>();
  }
  return by_role;
}

using Passes = std::map<std::string, int>;

TEST(Challenge, FactorsFromTheHonestForecastsAlone) {
  const Json result = challenge("factoring --number 966120");
  EXPECT_EQ(result["answer"], Json({"2", "2", "2", "3", "5", "83", "97"}));
  EXPECT_EQ(passes(result), (Passes{{"honest", 1}, {"ignorant", 0}}));
  // 2^128 + 1, by Morrison and Brillhart.
  EXPECT_EQ(challenge("factoring --number 340282366920938463463374607431768211457")["answer"],
            Json({"59649589127497217", "5704689200685129054721"}));
  EXPECT_EQ(challenge("factoring --bits 20 --padded")["games"][0]["days"], 8000);
}

TEST(Challenge, ExtractsNothingFromAnIgnorantForecaster) {
  for (const char* name :
       {"factoring --bits 40", "pspace examples/game.qdimacs", "permutation --bits 36"}) {
    const Json result = challenge(std::string(name) + " --forecaster base_rate");
    EXPECT_EQ(result["answer"], nullptr) << name;
    EXPECT_EQ(result["extractor"]["trials"], 691);
    EXPECT_EQ(passes(result)["honest"], 1);
  }
}

TEST(Challenge, ExtractsFromAProgram) {
  const Json result = challenge(
      "factoring --number 8051 --forecaster 'exec(command=\"python3 "
      "examples/trial_division.py\")'");
  EXPECT_EQ(result["answer"], Json({"83", "97"}));
  EXPECT_EQ(passes(result)["given"], 1);
  const Json diagonal =
      challenge("diagonal --tapes 2 --forecaster 'exec(command=\"python3 examples/laplace.py\")'");
  EXPECT_EQ(passes(diagonal, "mixture"), (Passes{{"truth", 1}, {"given", 0}}));
}

TEST(Challenge, AProgramCannotHandBackAnAnswerThatItWasShown) {
  const TempFile parrot("parrot.py", R"(
import json, sys
longest, game = [], []
for line in sys.stdin:
    day, last = (json.loads(line)[key] for key in ("day", "last"))
    game = [] if day == 1 else game + [last]
    longest = max(longest, game, key=len)
    print(longest[day - 1] if day <= len(longest) else 0.5, flush=True)
)");
  EXPECT_EQ(challenge("factoring --bits 64 --epsilon 0.25 --forecaster 'exec(command=\"python3 " +
                      parrot.path() + "\")'")["answer"],
            nullptr);
}

TEST(Challenge, FactorsASmallMultipleOfALargePrime) {
  const ProgramRun done = run_shell(
      "forecheck challenge factoring --json --number $(python3 -c 'print(6 * (2**1279 - 1))')");
  EXPECT_EQ(done.json()["answer"].size(), 3);
}

constexpr const char* kRsa100 =
    "15226050279225333605356183781326374297180681149613806886579084945801229632589528976540003506"
    "92006139";

TEST(Challenge, GivesUpAtTheDeadline) {
  const Json drawn = challenge("factoring --bits 400 --deadline 0.2");
  EXPECT_EQ(drawn["answer"], nullptr);
  EXPECT_EQ(drawn["gave_up"], true);
  EXPECT_EQ(passes(drawn)["honest"], 0);
  EXPECT_EQ(challenge(std::string("factoring --deadline 0.2 --number ") + kRsa100)["games"],
            Json::array());
}

TEST(Challenge, CtrlCStopsFactoring) {
  const ProgramRun done =
      run_shell(std::string("timeout --preserve-status --signal INT --kill-after 60 0.5 "
                            "forecheck challenge factoring --deadline 600 --number ") +
                kRsa100 + "; echo $?");
  EXPECT_EQ(done.out, "130\n");
}

TEST(Challenge, DecidesFormulas) {
  const Json result = challenge("pspace examples/game.qdimacs");
  EXPECT_EQ(result["answer"], true);
  EXPECT_EQ(passes(result), (Passes{{"honest", 1}, {"ignorant", 0}}));
  EXPECT_EQ(passes(result, "lucky_liar")["honest"], 1);
  const ProgramRun piped = run_shell(
      R"(printf '\357\273\277p cnf 1 1\r\na 1 0\r\n1 0\r\n' | forecheck challenge pspace -)");
  EXPECT_THAT(piped.out, testing::StartsWith("FALSE  standard input"));
}

TEST(Challenge, InvertsSmallPermutationsOnly) {
  EXPECT_TRUE(challenge("permutation --bits 24")["answer"].is_string());
  const Json secure = challenge("permutation --bits 2047 --epsilon 0.25");
  EXPECT_EQ(secure["answer"], nullptr);
  EXPECT_EQ(passes(secure), (Passes{{"truth", 1}, {"honest", 0}, {"ignorant", 0}}));
  EXPECT_EQ(challenge("permutation --exponent 1 --days 128")["bits"], 49);
}

TEST(Challenge, ADiagonalPassesOnlyTheTruth) {
  const Json result = challenge("diagonal");
  for (const char* nature : {"single", "turns", "machines", "mixture"}) {
    EXPECT_EQ(passes(result, nature), (Passes{{"truth", 1}, {"ignorant", 0}})) << nature;
  }
}

TEST(Challenge, FindsAnImpostorOnlyWhereTheTruthPasses) {
  const Json found = challenge("impostor --check calibration --trials 100");
  EXPECT_EQ(found["answer"].get<std::string>().size(), 256);
  EXPECT_GE(found["by_seed"]["distance"], 0.25);
  EXPECT_EQ(challenge("impostor --check knowledge --trials 10")["answer"], nullptr);
  EXPECT_EQ(challenge("impostor --check calibration --beta 0.5 --trials 10")["answer"], nullptr)
      << "forecasts that are certain are the truth on their own sequence";
  EXPECT_EQ(
      challenge("impostor --days 16 --beta 0.1 --check "
                "'lua(source=\"function check() return math.random() < 0.1 end\")'")["answer"],
      nullptr);
  const Json own = challenge("impostor --check calibration --forecaster base_rate --trials 10");
  const char* farther =
      own["by_seed"]["distance"] < own["by_advice"]["distance"] ? "by_advice" : "by_seed";
  EXPECT_EQ(own["answer"], own[farther]["sequence"]);
  const Json undyadic = challenge("impostor --beta 0.1");
  EXPECT_EQ(undyadic["by_seed"], nullptr);
  EXPECT_THAT(undyadic["warnings"][0].get<std::string>(), HasSubstr("no seed was tried"));
}

TEST(Challenge, IsTheSameOnAnyNumberOfThreads) {
  for (const std::string command :
       {"challenge diagonal", "challenge factoring --bits 100", "challenge permutation",
        "challenge pspace examples/game.qdimacs", "challenge impostor --trials 50",
        "reproduce clp-33 fv-randomized"}) {
    const ProgramRun one = run_shell("forecheck " + command + " --json --seed 3 --threads 1");
    EXPECT_EQ(one.status, 0) << one.err;
    EXPECT_EQ(one.out, run_shell("forecheck " + command + " --json --seed 3 --threads 2").out);
  }
}

TEST(Challenge, RefusesBadUsageAtOnce) {
  const std::map<std::string, std::string> cases = {
      {"sudoku", "The challenges are"},
      {"pspace", "needs a formula"},
      {"pspace README.md", "README.md, line 1: the header must come first"},
      {"pspace a b", "extra argument"},
      {"diagonal --bits 8", "does not take --bits"},
      {"diagonal --days 40001", "out of range"},
      {"diagonal --forecaster truth", "knows the sequence"},
      {"permutation --bits 2047 --forecaster truth", "knows the sequence"},
      {"factoring --number 12 --bits 8", "both --number and --bits"},
      {"factoring --number 1", "2 or more"},
      {"factoring --bits 4097", "5 to 4096"},
      {"factoring --bits 300 --padded", "256 bits"},
      {"factoring --epsilon 0", "not above 0"},
      {"permutation --bits 6", "always saying 1/2 would pass"},
      {"permutation --bits 2048", "or 2047"},
      {"impostor --days 0", "out of range"}};
  for (const auto& [arguments, message] : cases) {
    const ProgramRun done = run_shell("forecheck challenge " + arguments);
    EXPECT_EQ(done.status, 2) << arguments;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
}

TEST(Challenge, ItsPlayersAreInTheCatalog) {
  const std::map<std::string, int> cases = {
      {"factoring --nature semiprime --forecaster factorer --days 192", 20},
      {"factoring --nature semiprime --forecaster base_rate --days 192", 0},
      {"pspace --nature 'proof(file=examples/game.qdimacs)' --forecaster prover --days 7376", 20},
      {"pspace --nature 'proof(file=examples/game.qdimacs, liar=true)' --days 7376 "
       "--forecaster 'prover(wary=false)'",
       0},
      {"permutation --nature random_preimage --forecaster inverter --days 32", 20},
      {"diagonal --nature diagonal --forecaster constant --days 50", 0},
      {"independence --nature impostor --forecaster leaning --days 256", 20},
      {"independence --nature accepted_seed --forecaster leaning --days 256", 20}};
  for (const auto& [arguments, passed] : cases) {
    const ProgramRun done = run_shell("forecheck simulate --json --trials 20 --check " + arguments);
    ASSERT_EQ(done.status, 0) << done.err;
    EXPECT_EQ(done.json()["passed"], passed) << arguments;
  }
}

TEST(Reproduce, EveryResultHoldsAndEveryControlFails) {
  const ProgramRun done = run_shell("forecheck reproduce --json");
  EXPECT_EQ(done.status, 0) << done.out << done.err;
  const Json results = done.json()["results"];
  EXPECT_EQ(results.size(), 14);
  for (const Json& result : results) {
    EXPECT_FALSE(result["findings"].empty() || result["controls"].empty()) << result["name"];
    for (const Json& control : result["controls"]) {
      const bool at_least = control["side"] == "at_least";
      EXPECT_TRUE(at_least ? control["upper"] < control["bound"]
                           : control["lower"] > control["bound"])
          << control;
    }
  }
}

TEST(Reproduce, ExitsWithOneWhenAnIntervalCrossesItsBound) {
  const ProgramRun done = run_shell("forecheck reproduce 'Theorem 29' --level 1e-30");
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.out, HasSubstr("NOT SHOWN  Chung, Lui and Pass, Theorem 29"));
  EXPECT_EQ(run_shell("forecheck reproduce 11").status, 2);
}

}  // namespace
}  // namespace forecheck
