#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/program.hpp"

// The files in tests/fixtures/cases have made-up values, in shapes that were once misread.

namespace forecheck {
namespace {

using testing::Contains;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Not;

ProgramRun among_cases(const std::string& command) {
  return run_shell(command, FORECHECK_SOURCE_DIR "/tests/fixtures/cases");
}

nlohmann::json case_json(const std::string& arguments) {
  const ProgramRun run = among_cases("forecheck " + arguments + " --json");
  EXPECT_EQ(run.status, 0) << arguments << '\n' << run.err;
  return run.json();
}

std::vector<std::string> case_codes(const std::string& arguments) {
  const nlohmann::json result = case_json(arguments);
  std::vector<std::string> codes;
  for (const nlohmann::json& one : result.at("diagnostics")) codes.push_back(one.at("code"));
  return codes;
}

TEST(Cases, HaveTheirBrierScores) {
  const std::vector<std::pair<std::string, std::vector<double>>> cases = {
      {"below-threshold.txt --forecast good,poor --thresholds '<=0'", {0.0025, 0.2}},
      {"hard-labels.csv --forecast y_score", {0.1583}},
      {"american-longshots.csv --forecast line --outcome won --odds", {0.2029}},
      {"season-?.csv --categories book:H=OH,D=OD,A=OA --odds --outcome FTR --forecaster @none",
       {0.5949}},
      {"hub/*/*.csv --forecaster @folder --time target_end_date "
       "--category output_type_id --forecast value --event "
       "location,horizon,target_end_date --truth hub/oracle.csv --outcome oracle_value",
       {0.13, 0.41}},
      {"american-odds.csv --categories Red=red_odds,Blue=blue_odds --outcome winner --odds",
       {0.3529}},
      {"winner-first.csv --categories W=OddsW,L=OddsL --odds --always W", {0.4711}},
      {"goal-totals.csv --categories under=Under,over=Over --odds --outcome HG+AG --thresholds 2.5",
       {0.5163}},
      {"one-late-row.csv --event question --time resolved --issued made --drop-late", {0.1633}},
      {"versus-constant.csv --constant 0.5", {0.25}}};
  for (const auto& [arguments, briers] : cases) {
    for (const std::string job : {"score ", "audit "}) {
      const nlohmann::json all = case_json(job + arguments).at("forecasters");
      ASSERT_EQ(all.size(), briers.size()) << arguments;
      for (std::size_t i = 0; i < briers.size(); ++i) {
        EXPECT_THAT(all[i].at("scores").at("brier").get<double>(), DoubleNear(briers[i], 5e-5))
            << job << arguments;
      }
    }
  }
  EXPECT_THAT(among_cases("forecheck compare versus-constant.csv --constant 0.5").out,
              testing::AllOf(HasSubstr("0.163"), HasSubstr("0.250")));
}

TEST(Cases, OfIgnoranceShowNoKnowledge) {
  for (const std::string arguments :
       {"coin-flipper-names.csv --time year --event seat,year --category candidate",
        "coin-flipper-names.csv --time year --event seat,year", "live-updates.csv",
        "settled-prices.csv --event team --keep last", "dotted-months.csv --date-format %m.%Y"}) {
    EXPECT_EQ(among_cases("forecheck audit --require knowledge " + arguments).status, 1)
        << arguments;
  }
}

TEST(Cases, DrawAMessageWhoseAdviceEndsIt) {
  struct Case {
    std::string arguments;
    std::string code;
    std::string advice;
  };
  for (const auto& [arguments, code, advice] : std::vector<Case>{
           {"audit settled-prices.csv --event team --keep last", "too_good", "--allow too_good"},
           {"score void-as-no.csv --happened YES", "other_outcomes", "--allow other_outcomes"},
           {"score versus-constant.csv --constant 0.5", "constant_only", "--forecast prob"},
           {"score season-?.csv --categories H=OH,D=OD,A=OA --odds --outcome FTR",
            "files_as_forecasters", "--forecaster @none"},
           {"score hub/*/*.csv --category output_type_id --forecast value --event target_end_date "
            "--truth hub/oracle.csv --outcome oracle_value",
            "files_as_forecasters", "--forecaster @folder"}}) {
    const ProgramRun run = among_cases("forecheck " + arguments);
    EXPECT_THAT(unwrapped(run.out + run.err), HasSubstr(advice));
    EXPECT_THAT(case_codes(arguments), Contains(code));
    EXPECT_THAT(case_codes(std::string(arguments).append(" ").append(advice)), Not(Contains(code)));
  }
}

TEST(Cases, ThatAreRefusedRunWithTheFlagsSuggested) {
  for (const auto& [arguments, advice] : std::vector<std::pair<std::string, std::string>>{
           {"score hard-labels.csv", "--forecast y_score"},
           {"score void-as-no.csv", "--na=CANCEL --na=MKT --na=AMBIGUOUS"},
           {"score american-longshots.csv --forecast line --outcome won", "--odds"},
           {"score american-odds.csv --categories Red=red_odds,Blue=blue_odds --outcome winner",
            "--odds"},
           {"audit dotted-months.csv", "--date-format %m.%Y"}}) {
    const std::string command = "forecheck " + arguments + " ";
    const ProgramRun refused = among_cases(command);
    EXPECT_EQ(refused.status, 2) << arguments;
    EXPECT_THAT(unwrapped(refused.err), HasSubstr(advice));
    EXPECT_EQ(among_cases(command + advice).status, 0) << arguments;
  }
}

TEST(Cases, WhoseVerdictsAreWithheldPrintAWholeCommandThatGivesThem) {
  for (const std::string arguments :
       {"audit live-updates.csv --level 0.01", "compare live-updates.csv --constant 0.3",
        "audit one-late-row.csv --event question --time resolved --issued made --where 'prob>0'",
        "audit unnamed-dates.csv"}) {
    const std::string out = among_cases("forecheck " + arguments).out;
    const std::size_t start = out.find("  forecheck ");
    ASSERT_NE(start, std::string::npos) << out;
    const std::string command = out.substr(start, out.find('\n', start) - start);
    EXPECT_EQ(among_cases(command + " --json").json().at("verdicts_withheld"), nullptr) << command;
  }
}

}  // namespace
}  // namespace forecheck
