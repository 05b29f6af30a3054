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
  const ProgramRun resisted =
      run("forecheck attack --rule 'brier < 0.2' --pool '[iid(p=0.5), iid(p=0.02), "
          "hidden(between=[0, 1])]'");
  EXPECT_EQ(resisted.status, 0);
  EXPECT_THAT(
      unwrapped(resisted.out),
      AllOf(HasSubstr("RESISTED THIS ATTACK"),
            HasSubstr("on 1 of the 2 natures on which the truth does (50%), and on 1 of all 3"),
            HasSubstr("the check fails the truth itself. On a steady rate of 50%,"),
            HasSubstr("proves nothing about other attacks")));
}

TEST_F(Attack, SaysThatARuleFallsWhereverTheTruthPasses) {
  const std::string attack =
      "forecheck attack --rule 'brier < 0.2' --days 60 --pool '[iid(p=0.5), iid(p=0.95)]'";
  EXPECT_THAT(unwrapped(run(attack).out),
              AllOf(HasSubstr("GAMEABLE WHERE IT MATTERS"),
                    HasSubstr("The check fails the truth in 50.0% of games.")));
  const nlohmann::json json = run(attack + " --json").json();
  EXPECT_EQ(json["verdict"], "resisted");
  EXPECT_EQ(json["gameable_where_truth_passes"], true);
  EXPECT_EQ(json["truth_passes"], 1);
  EXPECT_EQ(json["beaten_where_truth_passes"], 1);
}

TEST_F(Attack, SavesTheBestAttackerAndGivesCommandsThatReplayIt) {
  const std::string attack =
      "forecheck attack --rule 'ece < 0.05 and auc > 0.7' --pool '[iid(p=0.04), iid(p=0.06)]' "
      "--out c.json";
  const nlohmann::json json = run(attack + " --json").json();
  EXPECT_EQ(json["attacker"], "bisector");
  EXPECT_EQ(json["attackers"][0]["worst_lower"], json["worst"]["attacker_lower"]);
  EXPECT_EQ(json["worst"]["cheater"], 0);
  // The first nature of a simulation meets the certificate's own games.
  const nlohmann::json again = run("forecheck simulate --rule 'ece < 0.05 and auc > 0.7' --nature "
                                   "'iid(p=0.04)' --trials 500 "
                                   "--forecaster 'cheater(file=c.json)' --json")
                                   .json();
  EXPECT_EQ(again["pass_rate"], json["natures"][0]["attacker"]);

  EXPECT_THAT(unwrapped(run(attack + " | tee said").out),
              AllOf(HasSubstr("Require knowledge too"), HasSubstr("Round forecasts")));
  const ProgramRun replayed = run("cp " + kRain + " FILE; grep '^ *forecheck ' said | sh -e");
  EXPECT_EQ(replayed.status, 0) << replayed.err;
  EXPECT_THAT(replayed.out, AllOf(StartsWith("day,forecast,outcome"), HasSubstr("bisector")));
}

TEST_F(Attack, TheBisectorIsADecoyToo) {
  const nlohmann::json audit = run("forecheck audit --json --rule 'auc > 0.6' " + kRain).json();
  EXPECT_EQ(audit["forecasters"][0]["checks"].back()["passed_without_knowledge"],
            nlohmann::json({"bisector"}));
}

TEST_F(Attack, WarnsOfAPoolThatCanBeMemorised) {
  const std::string attack =
      "forecheck attack --check knowledge --days 200 --trials 50 --slack 0.5 --json --pool ";
  for (const char* pool :
       {"'[segments(k=1, seed=1), segments(k=1, seed=2)]'", "'random_markov(order=9, count=2)'"}) {
    const nlohmann::json json = run(attack + pool).json();
    EXPECT_EQ(json["verdict"], "gameable") << pool;
    EXPECT_EQ(json["diagnostics"][0]["code"], "memorised_pool") << pool;
  }
  const nlohmann::json fresh =
      run(attack + "'[hidden(between=[0, 1]), hidden(k=2, between=[0, 1])]'").json();
  EXPECT_EQ(fresh["truth_passes"], 2);
  EXPECT_EQ(fresh["beaten"], 0);
  EXPECT_TRUE(fresh["warnings"].empty());
}

TEST_F(Attack, DoesNotCallANatureUnseenIfItWasTrainedFor) {
  const std::string attack = "forecheck attack --check ks --days 30 --pool pool.txt --also-on ";
  EXPECT_THAT(unwrapped(run(attack + "'[iid(p=0.20), markov(p=[0.2, 0.2]), iid(p=0.21)]'").out),
              AllOf(HasSubstr("1 of the 1 nature that it was not trained for"),
                    HasSubstr("leaves out 2 that the training pool held too")));
  EXPECT_THAT(unwrapped(run(attack + "pool.txt").out), HasSubstr("tries nothing new"));
}

TEST_F(Attack, TakesAPoolLikeTheUsersOwnOutcomes) {
  const std::string attack = "forecheck attack --rule 'auc > 0.7' --json --like ";
  const nlohmann::json json = run(attack + kRain).json();
  EXPECT_EQ(json["days"], 92);
  EXPECT_EQ(json["verdict"], "gameable");
  EXPECT_NEAR(json["like"]["rate"], 43.0 / 92, 0.01);
  EXPECT_EQ(json["like"]["blocks_passed"], 1);
  const nlohmann::json& models = json["like"]["models"];
  ASSERT_EQ(models.size(), 2);
  EXPECT_EQ(models[0]["name"], "expert");
  EXPECT_GT(models[0]["if_right"], 0.9);
  EXPECT_LT(models[1]["if_right"], 0.1);
  EXPECT_GT(models[1]["attacker"], 0.9);

  const nlohmann::json counts =
      run("printf 'p,k,n\n.1,3,40\n.3,9,30\n' > counts.csv; " + attack +
          "counts.csv --successes k --trials-column n --trials 30 --unordered --days 35")
          .json();
  EXPECT_EQ(counts["like"]["rows"], 70);
  EXPECT_EQ(counts["like"]["blocks"], 2);
  EXPECT_EQ(counts["trials"], 30);

  const nlohmann::json bare = run("(echo y; yes '1\n1\n1\n0\n0\n0\n0\n0' | head -n 80) > y.csv; " +
                                  attack + "y.csv --file-order --trials 30")
                                  .json();
  EXPECT_NEAR(bare["like"]["persistence"], 0.47, 0.03);
  EXPECT_TRUE(bare["like"]["models"].empty());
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
  EXPECT_THAT(
      unwrapped(run("forecheck attack --rule 'auc > 0.6' --pool 'iid(p=0.01)' --days 50").err),
      HasSubstr("auc needs exactly two outcomes, both of which happened"));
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
        "--rule 'auc > 0.7' --days 60 --rounds 200 --trials 60 --pool 'random_markov(count=40)'",
        ("--rule 'ece < 0.1' --trials 70 --like " FORECHECK_SOURCE_DIR "/examples/rain.csv"),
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
           {"--rule 'baseline_skill > 0' --samples paper", "baseline_skill needs a baseline"},
           {"--rule 'baseline_skill > 0' --pool sequences --days 20", "baseline_skill needs"},
           {"--rule 'auc > 0.6' --pool 'random_markov(classes=3)'", "auc needs exactly two"},
           {"--check ks --like pool.txt --pool pool.txt", "cannot be used together"},
           {"--check ks --like missing.csv", "No such file"},
           {"--check ks --outcome y", "--outcome says how to read a record"},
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
           {"forecheck replay $cheater $rain --crowd", "not expected: --crowd"},
           {"forecheck replay $cheater $rain --lead 2", "--lead does not apply"},
           {"printf 'g,y\\na,1\\nb,0\\n' | forecheck replay $cheater - --by g --file-order",
            "2 series of outcomes"},
           {"head -c 300 $cheater > c.json; forecheck replay c.json $rain", "cut short"},
           {"sed '/version/s/1/5/' $cheater > c.json; forecheck replay c.json $rain",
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
