#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/real_records.hpp"
#include "support/temp_file.hpp"

// Real records on which the right verdict is plain to a statistician, read with no flag beyond
// their columns.

namespace forecheck {
namespace {

using testing::HasSubstr;

class FieldRecords : public WithRealRecords {
 protected:
  /// Runs a command, holds its text and its page to some words, and returns its JSON.
  static nlohmann::json expect_said(const std::string& command, const std::string& in_text,
                                    const std::string& on_page, int status = 0) {
    const std::string folder = std::string(kRealRecords) + "/field";
    const TempFile page("report.html", "");
    const std::string path = page.folder() + "/report.html";
    const ProgramRun done = run_shell(command + " --html " + path, folder);
    EXPECT_EQ(done.status, status) << done.err;
    EXPECT_THAT(unwrapped(done.out), HasSubstr(in_text));
    EXPECT_NE(unwrapped(file_contents(path)).find(on_page), std::string::npos) << on_page;
    return run_shell(command + " --json", folder).json();
  }

  static std::string quantiles_of(const std::string& model) {
    return fmt::format(
        " --quantiles {0}:0.05={0}-lo-90,0.1={0}-lo-80,0.5={0},0.9={0}-hi-80,0.95={0}-hi-90",
        model);
  }
};

TEST_F(FieldRecords, MstlBeatsSeasonalNaive) {
  const nlohmann::json result =
      expect_said("forecheck compare vic_cv.csv.gz --outcome y" + quantiles_of("MSTL") +
                      quantiles_of("SeasonalNaive"),
                  "MSTL BEATS SeasonalNaive", "MSTL beats SeasonalNaive");
  EXPECT_EQ(result.at("pairs").at(0).at("better"), "MSTL");
  EXPECT_EQ(result.at("pairs").at(0).at("proved"), false);
  EXPECT_NEAR(result.at("pairs").at(0).at("log_e_first"), 8.55, 0.05);
}

TEST_F(FieldRecords, FiveYearsPutEtsAhead) {
  const std::string said = "ETS is ahead of Naive by the usual test";
  const nlohmann::json result = expect_said("forecheck compare retail_cv.csv.gz --outcome y" +
                                                quantiles_of("ETS") + quantiles_of("Naive"),
                                            said, said);
  EXPECT_EQ(result.at("pairs").at(0).at("better"), nullptr);
  EXPECT_NEAR(result.at("pairs").at(0).at("p_value"), 1e-4, 2e-5);
}

TEST_F(FieldRecords, OneSeasonPutsTheEnsembleAhead) {
  const std::string said = "FluSight-ensemble is ahead of FluSight-baseline by the usual test";
  const nlohmann::json result = expect_said(
      R"(q=$(zcat flusight_2425.csv.gz | head -1 | tr -d '\r' | cut -d, -f7-)
         zcat flusight_2425.csv.gz | grep -v ,US, | forecheck compare - --forecaster model \
         --forecast $q --levels $(echo $q | tr -d q) --outcome obs --transform log1p \
         --event target_end_date,location,horizon --time target_end_date)",
      said, said);
  EXPECT_EQ(result.at("pairs").at(0).at("rounds"), 27);
  EXPECT_EQ(result.at("pairs").at(0).at("lead"), 4);
}

TEST_F(FieldRecords, AnAirlinesMorningFlightsAreFound) {
  const nlohmann::json result = expect_said(
      "forecheck audit flights_sample.csv.gz --forecast model --outcome late --scan "
      "carrier,origin,hour --require subgroups",
      "most clearly where carrier = EV", "fails in some subgroups", 1);
  EXPECT_EQ(result.at("forecasters").at(0).at("scan").at("rejected"), true);
}

TEST_F(FieldRecords, TripledDefaultRatesAreInDoubt) {
  const std::string audit =
      "forecheck audit sp_scaled.csv --successes defaults --trials obligors --time year --require "
      "calibration --forecast ";
  const nlohmann::json result =
      expect_said(audit + "pd_x3", "Calibration is IN DOUBT", "calibration in doubt", 1);
  EXPECT_EQ(result.at("forecasters").at(0).at("calibration").at("in_doubt"), true);
  expect_said(audit + "pd", "No miscalibration found", "No miscalibration found");
}

TEST_F(FieldRecords, RawEnsemblesKnowSomethingAndModelsOfThePastDoNot) {
  const auto knowledge = [](const std::string& flags) {
    return run_shell("forecheck audit --json " + flags, std::string(kRealRecords) + "/field")
        .json()
        .at("forecasters")
        .at(0)
        .at("knowledge");
  };
  for (const std::string flags :
       {"ibk_rain.csv.gz --outcome rain --members 'rainfc*'",
        "ibk_temp_pp.csv.gz --outcome temp --members 'tempfc*'",
        "../more/innsbruck/RainIbk.csv --outcome rain --members 'rainfc*' --lead 8",
        "flights_sample.csv.gz --forecast model --outcome late"}) {
    EXPECT_EQ(knowledge(flags).at("shown"), true) << flags;
  }
  for (const std::string& flags : std::vector<std::string>{
           "ibk_temp_pp.csv.gz --outcome temp --distribution 'normal(mean=past_mu, sd=past_sd)'",
           "../more/sp500_var/risk_forecasts.csv --outcome r --quantiles 0.025=q",
           "vic_cv.csv.gz --outcome y" + quantiles_of("MSTL")}) {
    EXPECT_EQ(knowledge(flags).at("shown"), false) << flags;
    EXPECT_EQ(knowledge(flags).at("beats_base_rate").at("shown"), true) << flags;
  }
}

TEST_F(FieldRecords, EqualModelsOfPricesAreNotToldApart) {
  const nlohmann::json result = expect_said(
      "forecheck compare epf_placebo.csv.gz --outcome y --time ds --quantiles A:0.5=A --quantiles "
      "B:0.5=B",
      "cannot be told apart", "cannot be told apart");
  EXPECT_EQ(result.at("pairs").at(0).at("ahead"), nullptr);
}

}  // namespace
}  // namespace forecheck
