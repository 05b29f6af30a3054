#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>

#include "support/program.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

ProgramRun run_on(const std::string& table, const std::string& command) {
  const TempFile file("record.csv", table);
  return run_shell("forecheck " + command + " record.csv", file.folder());
}

std::string said(const std::string& table, const std::string& flags = "") {
  const ProgramRun done = run_on(table, "audit " + flags);
  EXPECT_EQ(done.status, 0) << done.err;
  return unwrapped(done.out + done.err);
}

/// An expert's record, `together` rows a day. The truth is on_logit_scale() of its forecasts.
std::string expert_table(std::size_t rows, std::size_t together = 1, double scale = 1) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, rows, scale);
  std::string table = "time,prob,outcome\n";
  for (std::size_t row = 0; row < rows; ++row) {
    table +=
        fmt::format("{},{:.6f},{}\n", row / together, record.forecasts[row], record.outcomes[row]);
  }
  return table;
}

TEST(Example, TellsTheExpertFromTheAlmanacWhichStillPassesCalibration) {
  const Json result = run_shell("forecheck audit examples/rain.csv --json").json();
  EXPECT_EQ(result.at("schema"), 1);
  EXPECT_EQ(result.at("warnings"), Json::array());
  ASSERT_EQ(result.at("forecasters").size(), 2U);
  for (const Json& forecaster : result.at("forecasters")) {
    EXPECT_EQ(forecaster.at("knowledge").at("shown"), forecaster.at("name") == "expert");
    EXPECT_EQ(forecaster.at("calibration").at("rejected"), false);
    EXPECT_EQ(forecaster.at("distance"), nullptr);
    EXPECT_EQ(forecaster.at("checks").at(0).at("passed_without_knowledge"), Json::array());
    EXPECT_THAT(forecaster.at("checks").at(2).dump(), HasSubstr("defensive"));
  }
}

TEST(Example, NeverCallsAnyoneCalibrated) {
  EXPECT_THAT(
      unwrapped(
          run_shell("for flag in '' --json; do forecheck audit examples/rain.csv $flag; done").out),
      AllOf(HasSubstr("expert KNOWS SOMETHING"), HasSubstr("almanac no skill shown"),
            HasSubstr("cannot be certified"), Not(HasSubstr(" calibrated"))));
}

TEST(Json, KeepsThePromisedKeysWhetherOrNotThereIsAVerdict) {
  const Json all = run_on("a,b,outcome\n0.2,,0\n0.9,,1\n0,,1\n", "audit --json --forecast a,b")
                       .json()
                       .at("forecasters");
  for (const Json& forecaster : all) {
    for (const char* key :
         {"/name", "/group", "/rows", "/dropped", "/scores/brier", "/scores/log", "/scores/auc",
          "/scores/mcb", "/scores/dsc", "/scores/unc", "/scores/rps", "/knowledge/shown",
          "/knowledge/log_e", "/knowledge/beats_base_rate/shown",
          "/knowledge/beats_base_rate/log_e", "/calibration/rejected", "/calibration/log_e",
          "/distance", "/checks"}) {
      EXPECT_TRUE(forecaster.contains(Json::json_pointer(key))) << key;
    }
  }
  EXPECT_EQ(all.at(0).at("scores").at("log"), "inf");
  EXPECT_EQ(all.at(0).at("impossible").at("first_row"), 4);
  EXPECT_EQ(all.at(1).at("dropped"), 3);
  EXPECT_EQ(all.at(1).at("knowledge").at("shown"), nullptr);
}

TEST(Json, CurvesEndAtTheVerdictAndCountEveryRow) {
  const Json forecaster =
      run_on(expert_table(300), "audit --json --curves").json().at("forecasters").at(0);
  EXPECT_EQ(forecaster.at("evidence").back().at("knowledge_log_e"),
            forecaster.at("knowledge").at("log_e"));
  for (const char* curve : {"reliability", "band"}) {
    int rows = 0;
    for (const Json& point : forecaster.at("events").at(0).at(curve)) {
      rows += point.at("rows").get<int>();
    }
    EXPECT_EQ(rows, 300) << curve;
  }
}

TEST(Score, AgreesWithTheAuditAndSumsBrierOverCategories) {
  const std::string table = "wet,dry,outcome\n0.2,0.8,dry\n0.9,0.1,wet\n0.6,0.4,dry\n";
  const auto scores = [&](const std::string& command) {
    return run_on(table, command + " --json").json().at("forecasters").at(0).at("scores");
  };
  const Json binary = scores("score --forecast wet --happened wet");
  EXPECT_NEAR(binary.at("brier"), 0.41 / 3, 1e-12);
  EXPECT_EQ(binary, scores("audit --forecast wet --happened wet"));
  EXPECT_NEAR(scores("score --categories dry=dry,wet=wet").at("brier"), 0.82 / 3, 1e-12);
}

TEST(Require, SetsTheExitStatus) {
  const auto status = [](const std::string& flags) {
    return run_shell("forecheck audit examples/rain.csv " + flags).status;
  };
  EXPECT_EQ(status("--require calibration"), 0);
  EXPECT_EQ(status("--require calibration --require knowledge"), 1);
  EXPECT_EQ(status("--require knowledge --where forecaster=expert"), 0);
  EXPECT_EQ(status("--require knowledge --baseline almanac"), 0);
  EXPECT_EQ(status("--require knowledge --baseline expert"), 1);
  EXPECT_EQ(status("--require segment"), 1);
  EXPECT_EQ(status("--require segment --segment-size 4"), 1);
  EXPECT_EQ(status("--require wisdom"), 2);
}

TEST(Usage, MistakesGetStatusTwoAndAMessageOnStandardError) {
  for (const auto& [arguments, message] : std::initializer_list<std::array<const char*, 2>>{
           {"", "no command"},
           {"adit examples/rain.csv", "The commands are"},
           {"audit", "FILE"},
           {"audit missing.csv", "missing.csv"},
           {"audit examples/rain.csv --levle 1", "--levle"},
           {"audit examples/rain.csv --level 5", "level"},
           {"audit examples/rain.csv --level nan", "level"},
           {"audit examples/rain.csv --seed -1", "whole number"},
           {"audit examples/rain.csv --lead 0", "--lead"},
           {"audit examples/rain.csv --weight prob", "void"},
           {"audit examples/rain.csv --json >/dev/full", "could not write"}}) {
    const ProgramRun done = run_shell(std::string("forecheck ") + arguments);
    EXPECT_EQ(done.status, 2) << arguments;
    EXPECT_EQ(done.out, "");
    EXPECT_THAT(done.err, HasSubstr(message));
  }
  EXPECT_THAT(run_shell("forecheck audit --help").out, HasSubstr("--require"));
}

TEST(Usage, AnUnclearColumnGetsTheCandidatesAndACommandToTry) {
  EXPECT_THAT(run_on("p,prob,outcome\n0.1,0.2,1\n", "score --json").err,
              AllOf(HasSubstr("\"p\", \"prob\""),
                    HasSubstr("\n    forecheck score --json record.csv --forecast p\n")));
}

TEST(Output, AFullDiskOrTooLittleMemoryIsAnError) {
  const ProgramRun full = run_shell("forecheck audit examples/rain.csv > /dev/full");
  EXPECT_EQ(full.status, 2);
  EXPECT_THAT(full.err, HasSubstr("could not write the result"));
#ifndef __SANITIZE_ADDRESS__  // That needs terabytes of addresses.
  const ProgramRun cramped = run_shell(
      "ulimit -v 500000; printf 'heads,flips\\n1,100000000\\n' | "
      "forecheck audit - --constant 0.5 --successes heads --trials flips --threads 1");
  EXPECT_EQ(cramped.status, 2);
  EXPECT_THAT(cramped.err, HasSubstr("out of memory"));
#endif
}

TEST(Threads, ChangeNoBitOfALongAudit) {
  const TempFile file("long.csv", expert_table(300'000, 3));
  for (const std::string flags : {"", "--file-order", "--unordered", "--segment-size 10"}) {
    const std::string command = "forecheck audit long.csv --json " + flags + " --threads ";
    const ProgramRun one = run_shell(command + "1", file.folder());
    EXPECT_EQ(one.json().at("forecasters").at(0).at("decoy_rows"), 100'000);
    EXPECT_EQ(one.out, run_shell(command + "2", file.folder()).out);
  }
}

TEST(Wording, NeverAdvisesAFlagBecauseItWouldChangeTheVerdict) {
  const std::string table = expert_table(600, 120);
  EXPECT_THAT(said(table), AllOf(HasSubstr("too few to test knowledge"),
                                 testing::Not(HasSubstr("--independent"))));
  EXPECT_THAT(said(table, "--independent"), HasSubstr("KNOWS SOMETHING"));
}

TEST(Wording, SaysWhyNothingCouldBeShown) {
  EXPECT_THAT(said(expert_table(100, 100)), HasSubstr("Every row has the same time"));
  EXPECT_THAT(said("prob,outcome\n0.9,1\n0.1,0\n0.9,1\n"), HasSubstr("fewer than 6 rows"));
  EXPECT_THAT(said("prob,outcome\n1,1\n1,1\n1,1\n"),
              AllOf(HasSubstr("Every outcome was the same"), HasSubstr("AUC and skill are undef")));
}

TEST(Wording, NamesTheAssumptionsOfALeadAndOfUnorderedRows) {
  EXPECT_THAT(said(expert_table(400), "--lead 3"), HasSubstr("The lead is 3 steps"));
  EXPECT_THAT(said(expert_table(400), "--unordered"),
              AllOf(HasSubstr("different events are independent"),
                    HasSubstr("It beats the base rate, even")));
  EXPECT_THAT(said(expert_table(400), "--unordered --json"), HasSubstr("for a single look"));
}

TEST(Wording, PersistenceReachesOnlyTheLowerRung) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "prob,outcome\n";
  for (int row = 0, last = 0; row < 500; ++row) {
    const double p = last == 1 ? 0.8 : 0.2;
    last = draw_event(coins, p);
    table += fmt::format("{},{}\n", p, last);
  }
  EXPECT_THAT(said(table),
              AllOf(HasSubstr("SKILFUL, BUT COPYABLE"), HasSubstr("It beats the base rate"),
                    HasSubstr("mostly from past outcomes"), Not(HasSubstr("would settle it"))));
}

TEST(Wording, WarnsOfInvertedForecastsAndOnlyOfThem) {
  EXPECT_THAT(said(expert_table(300, 1, -1)), HasSubstr("look inverted"));
  EXPECT_THAT(said(expert_table(300)), Not(HasSubstr("look inverted")));
  EXPECT_THAT(said(expert_table(300, 1, 0)), Not(HasSubstr("look inverted")));
}

TEST(Wording, SaysHowFewRowsASparseBaselineLeavesToTest) {
  std::string table = "prob,old,outcome\n0.9,0.5,1\n0.1,0.5,0\n";
  for (int row = 0; row < 40; ++row) table += row * row % 7 < 2 ? "0.8,,1\n" : "0.2,,0\n";
  for (const char* order : {"--file-order", "--unordered"}) {
    EXPECT_THAT(said(table, std::string("--baseline old ") + order),
                AllOf(HasSubstr("copy not tested"), HasSubstr("rows without a baseline forecast")));
  }
}

TEST(Wording, HidesApproximatePValuesOnATinyRecord) {
  const auto page = [](int rows) {
    const TempFile file("record.csv", expert_table(rows));
    return run_shell("forecheck audit record.csv --html page.html && cat page.html", file.folder())
        .out;
  };
  EXPECT_THAT(page(12), AllOf(HasSubstr("Too few outcomes"), Not(HasSubstr("p = "))));
  EXPECT_THAT(page(120), HasSubstr("p = "));
}

TEST(Names, StayTextInTheTerminalAndInJson) {
  const std::string name = "a\x1b[2Jé{}";
  const std::string table = "forecaster,prob,outcome\n" + name + ",0.2,0\n" + name + ",0.7,1\n";
  EXPECT_THAT(said(table), AllOf(HasSubstr("\\x1b[2Jé{}"), Not(HasSubstr("\x1b"))));
  EXPECT_EQ(run_on(table, "audit --json").json().at("forecasters").at(0).at("name"), name);
}

}  // namespace
}  // namespace forecheck
