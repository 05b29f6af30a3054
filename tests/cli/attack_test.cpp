#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "support/program.hpp"
#include "support/real_records.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kFixture = FORECHECK_SOURCE_DIR "/tests/fixtures/cheater_v1.json";
const std::string kRain = FORECHECK_SOURCE_DIR "/examples/rain.csv";
const std::string kSmall = " --pool 'random_markov(count=40)' --days 50 ";

class Attack : public testing::Test {
 protected:
  [[nodiscard]] ProgramRun run(const std::string& command) const {
    return run_shell(command, scratch_.folder());
  }

 private:
  TempFile scratch_{"pool.txt", "iid(p=0.2)\nmarkov(p=[0.3, 0.8])\n"};
};

TEST_F(Attack, SaysItsVerdictInWords) {
  EXPECT_THAT(unwrapped(run("forecheck attack --check kuiper" + kSmall).out),
              AllOf(HasSubstr("GAMEABLE A forecaster with no knowledge passes at least"),
                    HasSubstr("every one of the pool's 40 natures (with 95% confidence)")));
  const ProgramRun resisted = run("forecheck attack --rule 'auc > 0.7' --pool pool.txt --days 50");
  EXPECT_EQ(resisted.status, 0);
  EXPECT_THAT(unwrapped(resisted.out),
              AllOf(HasSubstr("RESISTED THIS ATTACK"),
                    HasSubstr("the check fails the truth itself. On iid(p=0.2),"),
                    HasSubstr("proves nothing about other attacks")));
}

// Training gives the winnable nature up, which must not hide that ignorance passes there.
TEST_F(Attack, SaysWhereAResistingCheckIsStillPassed) {
  EXPECT_THAT(
      unwrapped(run("forecheck attack --rule 'brier < 0.2' --days 20 --slack 0.02 --pool "
                    "'[iid(p=0.5), iid(p=0.95)]'")
                    .out),
      HasSubstr("2 natures. Round one, which knows nothing either, reached that rate on 1."));
}

TEST_F(Attack, DoesNotBlameANatureThatTheCheaterHasBeaten) {
  const nlohmann::json result =
      run("forecheck attack --check spiegelhalter --pool '[iid(p=0.5), iid(p=0.2), iid(p=0.7)]' "
          "--days 100 --trials 5 --json")
          .json();
  EXPECT_EQ(result["worst"]["honest"], 0);
  EXPECT_EQ(result["why"]["reason"], "too_few_trials");
}

TEST_F(Attack, WarnsOfGamesThatTheCheckCannotJudge) {
  const std::string attack = "forecheck attack --rounds 2 --trials 2" + kSmall;
  EXPECT_THAT(unwrapped(run(attack + "--rule 'baseline_skill > 0'").err),
              HasSubstr("needs a baseline"));
  EXPECT_THAT(unwrapped(run(attack + "--check 'segment(k=5)'").err),
              HasSubstr("vacuous in 40 of 40"));
  EXPECT_EQ(run(attack + "--check kuiper").err, "");
}

TEST_F(Attack, ASavedCheaterRunsNoProgram) {
  const std::string nature = R"(diagonal(against=[exec(command="touch ran")]))";
  nlohmann::json cheater = nlohmann::json::parse(file_contents(kFixture));
  cheater["natures"][0] = nature;
  const TempFile file("cheater.json", cheater.dump());
  const ProgramRun done =
      run_shell("forecheck replay cheater.json " + kRain + "; ls", file.folder());
  EXPECT_THAT(unwrapped(done.err), HasSubstr("may run no program"));
  EXPECT_THAT(done.out, testing::Not(HasSubstr("ran")));
  EXPECT_THAT(
      unwrapped(run("forecheck attack --check ks --out c.json --pool '[" + nature + "]'").err),
      HasSubstr("may run no program"));
}

TEST_F(Attack, ReportsEachNatureInJson) {
  const nlohmann::json json =
      run("forecheck attack --check kuiper --also-on pool.txt --samples paper --slack 0.5 --json" +
          kSmall)
          .json();
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["rounds"], 44);
  EXPECT_EQ(json["samples"], 18);  // 4 ln 88, rounded up.
  EXPECT_EQ(json["verdict"], "gameable");
  EXPECT_TRUE(json["why"].is_null());
  EXPECT_EQ(json["natures"].size(), 40);
  EXPECT_EQ(json["also_on"]["natures"][0]["name"], "iid(p=0.2)");
  for (const char* key : {"honest", "first_round", "cheater", "cheater_lower"}) {
    double least = 1;
    for (const auto& nature : json["natures"]) least = std::min<double>(least, nature[key]);
    EXPECT_EQ(json["worst"][key], least) << key;
  }
}

TEST_F(Attack, GivesTheSameResultsOnOneThreadAndTwo) {
  for (const char* job :
       {"--rule 'ece < 0.2 and kuiper_p > 0.05' --days 40 --rounds 60 --trials 40",
        "--check ks --pool 'public_states(count=5)' --days 20 --rounds 60 --trials 100",
        "--rule 'ece < 0.25' --pool sequences --days 8 --rounds 80"}) {
    const auto on = [&](const char* threads) {
      return run(std::string("forecheck attack --json --out c.json ") + job + " --threads " +
                 threads + " && cat c.json");
    };
    const ProgramRun one = on("1");
    EXPECT_EQ(one.status, 0) << one.err;
    EXPECT_TRUE(one.out == on("2").out) << job;
  }
}

TEST_F(Attack, ComputesEverySequenceExactly) {
  const nlohmann::json json =
      run("forecheck attack --check calibration --pool sequences --days 11 --out c.json --json")
          .json();
  EXPECT_EQ(json["exact"], true);
  EXPECT_EQ(json["pool_size"], 2048);
  EXPECT_EQ(json["worst"]["cheater"], json["worst"]["cheater_lower"]);
  EXPECT_GE(json["worst"]["cheater"], 0.95 - 0.1);
  EXPECT_EQ(run("forecheck replay c.json " + kRain).status, 0);
}

TEST_F(Attack, RefusesBadOptionsAndImpossibleSizes) {
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "there is no check to attack"},
           {"--check ks --rule true", "cannot be used together"},
           {"--check ks --days 0", "--days is 0"},
           {"--check ks --days 1000000000", "from 1 to 100,000"},
           {"--check ks --trials 0", "--trials is 0"},
           {"--check ks --slack nan", "--slack is nan"},
           {"--check ks --samples many", "or the word paper"},
           {"--check ks --samples 99999999999", "games against each nature"},
           {"--check ks --slack 0.0001", "rounds on 316 natures"},
           {"--check ks --pool 'random_markov(count=65536)'", "weight updates, and the limit is"},
           {"--check ks --pool public_states --days 50000", "150,000 turns"},
           {"--check ks --pool public_states --trials 100000000", "cannot be written as a table"},
           {"--check ks --pool sequences --days 21", "all 2^21 sequences"},
           {"--check ks --pool sequences --days 5 --also-on standard", "nothing to add"},
           {"--check ks --also-on 'random_markov(classes=3)'", "--also-on have 3 outcomes"},
           {"--check ks --pool pool.txt --out pool.txt", "is not an earlier cheater"},
           {"--check ks --out no/such/folder.json", "No such file"}}) {
    const ProgramRun refused = run("forecheck attack " + flags);
    EXPECT_EQ(refused.status, 2) << flags;
    EXPECT_THAT(refused.err, HasSubstr(message)) << flags;
  }
}

TEST_F(Attack, LeavesNoFileWhenInterruptedOrOutOfRoom) {
  EXPECT_EQ(
      run("timeout -s INT 0.3 forecheck attack --check ks --samples paper --out c.json; ls").out,
      "pool.txt\n");
  const ProgramRun full = run(
      "(trap '' XFSZ; ulimit -f 8; forecheck attack --check ks --out c.json" + kSmall + "); ls");
  EXPECT_THAT(full.err, HasSubstr("cannot write the cheater"));
  EXPECT_EQ(full.out, "pool.txt\n");
}

using Replay = Attack;

TEST_F(Replay, WritesWhatAuditReadsWithNoFlags) {
  const ProgramRun done = run("(echo won; yes '1\n1\n0' | head -n 70) | forecheck replay " +
                              kFixture + " - --outcome won --file-order | tee forecasts.csv");
  EXPECT_THAT(done.out, StartsWith("day,forecast,outcome\n1,0.385714,1\n2,0.622222,1\n"));
  EXPECT_THAT(done.out, HasSubstr("\n31,0.385714,1\n"));
  EXPECT_THAT(unwrapped(done.err),
              AllOf(HasSubstr("of 2 blocks of 30 rows"), HasSubstr("the 10 rows left over")));
  const nlohmann::json audit = run("forecheck audit forecasts.csv --json").json();
  EXPECT_EQ(audit["forecasters"][0]["rows"], 70);
}

TEST_F(Replay, JudgesEachBlockByTheSavedCheck) {
  const nlohmann::json json = run("forecheck replay --json " + kFixture + " " + kRain).json();
  EXPECT_GT(json["passed"], 0);
  EXPECT_LT(json["passed"], json["blocks"]);
  for (std::size_t block = 0; block < json["blocks"]; ++block) {
    std::map<int, double> residuals;
    for (std::size_t row = 30 * block; row < 30 * (block + 1); ++row) {
      const double forecast = json["forecasts"][row];
      residuals[static_cast<int>(10 * forecast)] += json["outcomes"][row].get<double>() - forecast;
    }
    double ece = 0;
    for (const auto& [bin, residual] : residuals) ece += std::abs(residual) / 30;
    EXPECT_EQ(json["block_passed"][block], ece <= 0.2) << block;
  }
}

TEST_F(Replay, ShufflesRowsThatHaveNoOrder) {
  const nlohmann::json json = run("(echo y; yes 0 | head -n 40; yes 1 | head -n 40) | "
                                  "forecheck replay --json --unordered " +
                                  kFixture + " -")
                                  .json();
  const std::vector<int> outcomes = json["outcomes"];
  EXPECT_EQ(std::ranges::count(outcomes, 1), 40);
  EXPECT_FALSE(std::ranges::is_sorted(outcomes));
}

TEST_F(Replay, PlaysThreeOutcomes) {
  const ProgramRun done = run(
      "forecheck attack --check ks --pool 'random_markov(count=4, classes=3)' --days 9 --out c.json"
      " > /dev/null; (echo a,b,c,y; yes '.2,.3,.5,A\n.2,.3,.5,C' | head -n 20)"
      " | forecheck replay c.json - --categories A=a,B=b,C=c --file-order"
      " | forecheck audit - --categories 0=p0,1=p1,2=p2 --json");
  EXPECT_THAT(done.err, HasSubstr("--categories 0=p0,1=p1,2=p2"));
  EXPECT_EQ(done.json()["outcome"]["counts"], nlohmann::json({10, 0, 10}));
  EXPECT_THAT(run("forecheck replay c.json " + kRain).err, HasSubstr("forecasts 3 outcomes"));
}

TEST_F(Replay, RefusesWhatItCannotPlay) {
  const std::string names = "cheater='" + kFixture + "'; rain='" + kRain + "'; ";
  for (const auto& [command, message] : std::vector<std::pair<std::string, std::string>>{
           {"forecheck replay $cheater", "needs CHEATER and then FILE"},
           {"forecheck replay $rain $cheater", "this is not a saved cheater"},
           {"forecheck replay missing.json $rain", "No such file"},
           {"forecheck replay $cheater $rain --lead 2", "--lead does not apply"},
           {"printf 'g,y\\na,1\\nb,0\\n' | forecheck replay $cheater - --by g --file-order",
            "2 series of outcomes"},
           {"head -c 300 $cheater > c.json; forecheck replay c.json $rain", "cut short"},
           {"sed '/version/s/1/2/' $cheater > c.json; forecheck replay c.json $rain",
            "Use a newer forecheck"},
           {"forecheck attack --check ks --pool public_states --days 2 --slack 1 --out c.json >&2;"
            "forecheck replay c.json $rain",
            "public state"}}) {
    const ProgramRun refused = run(names + command);
    EXPECT_EQ(refused.status, 2) << command;
    EXPECT_EQ(refused.out, "");
    EXPECT_THAT(refused.err, HasSubstr(message)) << command;
  }
}

using ReplayOnRealRecords = WithRealRecords;

TEST_F(ReplayOnRealRecords, ACheaterPassesTheRuleOnSportsAndShowsNoKnowledge) {
  const TempFile cheater("cheater.json", "");
  const ProgramRun attack =
      run_shell("forecheck attack --rule 'ece < 0.1 and spiegelhalter_p > 0.05' --days 365 --out " +
                cheater.path());
  EXPECT_THAT(attack.out, HasSubstr("GAMEABLE"));
  for (const char* record : {"nfl_elo_games.csv --outcome result1 --where 'result1!=0.5'",
                             "mlb_2010_2019.csv --outcome y --file-order"}) {
    const std::string replay = "forecheck replay " + cheater.path() + " " + record;
    const nlohmann::json blocks = run_shell(replay + " --json", kRealRecords).json();
    EXPECT_GT(2 * blocks["passed"].get<int>(), blocks["blocks"]) << record;
    const nlohmann::json audit =
        run_shell(replay + " | forecheck audit - --json", kRealRecords).json();
    EXPECT_EQ(audit["forecasters"][0]["knowledge"]["shown"], false) << record;
  }
}

}  // namespace
}  // namespace forecheck
