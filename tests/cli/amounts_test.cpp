#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "support/program.hpp"
#include "support/real_records.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;
using testing::Contains;
using testing::HasSubstr;

ProgramRun on_amounts(const std::string& table, const std::string& job, const std::string& flags) {
  const TempFile file("record.csv", table);
  return run_shell(fmt::format("forecheck {} record.csv {}", job, flags), file.folder());
}

Json first_scores(const std::string& table, const std::string& flags) {
  return on_amounts(table, "score", flags + " --json").json().at("forecasters").at(0).at("scores");
}

constexpr const char* kWideAmounts = "day,y,lo,mid,hi\n1,5,1,2,4\n2,0,0,0,3\n3,2,3,4,9\n";
constexpr const char* kThreeQuantiles = "--quantiles 0.1=lo,0.5=mid,0.9=hi ";
constexpr const char* kLongAmounts =
    "day,y,level,value\n3,2,0.9,9\n1,5,0.1,1\n1,,0.50,2\n1,5,0.9,4\n2,0,0.1,0\n2,0,0.5,0\n2,0,0.9,"
    "3\n"
    "3,2,0.1,3\n3,2,0.5,4\n3,2,0.5,4\n";

TEST(AmountFiles, EveryShapeOfTheSameForecastsScoresAlike) {
  const Json wide = first_scores(kWideAmounts, kThreeQuantiles);
  EXPECT_NEAR(wide.at("pinball").get<double>(), (0.4 + 1.5 + 0.9 + 0.3 + 0.9 + 1 + 0.7) / 9, 1e-12);
  EXPECT_NEAR(wide.at("coverage").at("0.8").get<double>(), 1.0 / 3, 1e-12);
  EXPECT_EQ(first_scores(kWideAmounts, "--forecast hi,lo,mid --levels 0.9,0.1,0.5"), wide);
  EXPECT_EQ(first_scores(kLongAmounts, "--quantile-level level --forecast value"), wide);
  EXPECT_EQ(first_scores(kWideAmounts, "--interval lo,hi --coverage 0.8"),
            first_scores(kWideAmounts, "--quantiles 0.1=lo,0.9=hi"));
  EXPECT_EQ(first_scores("day,y,run,value\n1,5,a,1\n2,0,c,3\n1,5,b,4\n1,5,c,2\n2,0,d,0\n",
                         "--member run --forecast value"),
            first_scores("y,m1,m2,m3\n5,1,4,2\n0,,3,0\n", "--members 'm*'"));
}

TEST(AmountFiles, ALongTableOfManyChunksScoresAsItsWideOneInAnyOrder) {
  struct Line {
    int day, model, level;
    std::string text;
  };
  RandomStream coins(kSeed, Purpose::kSource);
  std::string wide = "model,day,y,lo,mid,hi\n";
  std::vector<Line> lines;
  for (int day = 0; day < 6000; ++day) {
    const double y = coins.uniform();
    for (int model = 0; model < 2; ++model) {
      wide += fmt::format("m{},{},{}", model, day, y);
      for (int level = 0; const char* name : {"0.1", "0.5", "0.9"}) {
        const double value = (level + coins.uniform()) / 3;
        wide += fmt::format(",{}", value);
        lines.push_back(
            {day, model, level++, fmt::format("{},{},{},{},m{}\n", day, name, value, y, model)});
      }
      wide += '\n';
    }
  }
  const auto scored = [](const std::string& table, const std::string& flags) {
    return on_amounts(table, "score", flags + "--event day --json").json().at("forecasters");
  };
  const Json expected = scored(wide, kThreeQuantiles);
  ASSERT_EQ(expected.size(), 2U);
  // The weights of the day, the model and the level in each order.
  for (const auto& by :
       {std::array{6, 3, 1}, {3, 99'999, 1}, {6, 3, -1}, {6, 1, 2}, {2, 1, 99'999}}) {
    std::ranges::sort(lines, {}, [&](const Line& one) {
      return by[0] * one.day + by[1] * one.model + by[2] * one.level;
    });
    std::string table = "day,level,value,y,model\n";
    for (const Line& line : lines) table += line.text;
    EXPECT_EQ(scored(table, "--quantile-level level --forecast value "), expected) << by[2];
  }
}

TEST(AmountFiles, AWeightCountsARowTwice) {
  const Json weighted = first_scores("y,w,a,b\n1,2,0,3\n5,1,1,2\n", "--members a,b --weight w");
  const Json doubled = first_scores("y,a,b\n1,0,3\n1,0,3\n5,1,2\n", "--members a,b");
  for (const char* score : {"crps", "crps_fair", "mcb", "unc"})
    EXPECT_NEAR(weighted.at(score).get<double>(), doubled.at(score).get<double>(), 1e-12) << score;
}

TEST(AmountFiles, BadInputIsRefusedWithItsPlaceAndARemedy) {
  struct Case {
    std::string table, flags, place, remedy;
  };
  const std::string crossing = "y,lo,mid,hi\n1,0,1,2\n1,3,2,4\n";
  const std::string laws = "y,m,s\n1,0,1\n-1,0,-2\n";
  const std::string by_level = "--quantile-level level --forecast value";
  for (const Case& bad : {
           Case{crossing, kThreeQuantiles, "row 3, column \"mid\": the quantiles cross",
                "--sort-quantiles"},
           Case{laws, "--distribution 'normal(mean=m, sd=s)'",
                "row 3, column \"s\": -2 is not a spread", "empty the cell"},
           Case{laws, "--distribution 'normal(mean=m)'", "lacks a parameter",
                "normal(mean=COL, sd=COL)"},
           Case{laws, "--distribution 'weibull(shape=m)'", "is not known", "poisson(mean=COL)"},
           Case{laws, "--distribution 't(location=m, scale=1, df=1)'", "1 is not above 1",
                "Correct it"},
           Case{laws, "--members m --transform sqrt", "row 3, column \"y\"", "--above 0"},
           Case{"y,m\n1,-1\n", "--members m --transform log1p", "row 2, column \"m\"", "--floor 0"},
           Case{laws, "--members 'run*'", "no column matches", "The columns are"},
           Case{laws, "--members '*' --outcome y", "is also the outcome", "Name different columns"},
           Case{laws, "--quantiles 5=m", "\"5\" is not a level", "0.05"},
           Case{laws, "--interval m,s", "need each other", "--coverage 0.9"},
           Case{laws, "--forecast m,s --levels 0.1,0.5,0.9", "lists 3 levels",
                "one level for each"},
           Case{laws, "--members m --percent", "is for probabilities", "Leave it out"},
           Case{"day,y,level,value\n1,1,mean,2\n", by_level, "row 2, column \"level\"",
                "level!=mean"},
           Case{"day,y,level,value\n1,1,0.5,2\n1,1,0.5,3\n", by_level,
                "two quantiles at the level 0.5", "--event"},
           Case{"day,y,level,value\n1,1,0.1,2\n1,1,0.5,3\n\n1,1,0.9,4\n1,1,0.5,5\n", by_level,
                "row 6: the event", "two quantiles"},
           Case{"day,y,level,value\n1,1,0.1,2\n1,1,0.5,3\n1,1,top,4\n", by_level,
                "row 4, column \"level\"", "level!=top"},
           Case{"day,y,level,value\n1,1,mean,2\n1,2,0.5,3\n", by_level, "row 2, column",
                "level!=mean"},
           Case{"day,y,level,value\n1,1,0.1,2\n1,1,0.5,3\nTotal,1,0.5,5\n", by_level,
                "row 4, column \"day\"", "--allow total_row"},
           Case{"day,y,level,value\n1,1,0.1,2\n1,2,0.5,3\n", by_level, "differ in outcome",
                "--event"},
       }) {
    const ProgramRun run = on_amounts(bad.table, "score", bad.flags);
    EXPECT_EQ(run.status, 2) << bad.flags;
    EXPECT_THAT(unwrapped(run.err), testing::AllOf(HasSubstr(bad.place), HasSubstr(bad.remedy)));
  }
}

TEST(AmountFiles, WhatIsMendedOrDroppedIsCounted) {
  const auto told = [](const std::string& table, const std::string& flags) {
    return on_amounts(table, "score", flags + " --json").json().at("diagnostics").dump();
  };
  EXPECT_THAT(told("y,lo,mid,hi\n1,3,2,4\n", std::string(kThreeQuantiles) + "--sort-quantiles"),
              HasSubstr("Sorted the quantiles of 1 forecast"));
  EXPECT_EQ(
      first_scores("y,lo,mid,hi\n1,3,2,4\n", std::string(kThreeQuantiles) + "--sort-quantiles"),
      first_scores("y,lo,mid,hi\n1,2,3,4\n", kThreeQuantiles));
  EXPECT_THAT(told("y,a,b,c\n1,,,4\n1,2,3,4\n", "--members a,b,c"),
              HasSubstr("2 members are missing, from 1 ensemble"));
  EXPECT_THAT(told(std::string(kLongAmounts) + "4,1,0.5,1\n4,1,0.7,2\n",
                   "--quantile-level level --forecast value"),
              testing::AllOf(HasSubstr("Dropped 1 forecast that lacked"),
                             HasSubstr("Left out 1 quantile at levels")));
}

TEST(AmountFiles, ForecastersAreComparedOnTheLevelsThatTheyShare) {
  const Json both = on_amounts(kWideAmounts, "compare",
                               "--quantiles a:0.1=lo,0.5=mid --quantiles b:0.5=mid,0.9=hi --json")
                        .json();
  EXPECT_EQ(both.at("pairs").at(0).at("advantage"), 0);
  EXPECT_THAT(both.at("warnings").dump(), HasSubstr("compared on the 1 level"));
  EXPECT_THAT(on_amounts(kWideAmounts, "compare", "--quantiles 0.1=lo --quantiles 0.8=hi").err,
              HasSubstr("has no quantile at a level that the others all have"));
}

TEST(AmountCommands, TheExampleTellsKnowledgeFromCalibration) {
  const std::string flags =
      " examples/demand.csv --outcome demand --members 'run*' --quantiles "
      "past:0.05=low,0.5=middle,0.95=high --json";
  const Json audit = run_shell("forecheck audit --threads 2" + flags).json();
  EXPECT_EQ(audit, run_shell("forecheck audit --threads 1" + flags).json());
  const Json& past = audit.at("forecasters").at(0);
  const Json& runs = audit.at("forecasters").at(1);
  EXPECT_EQ(past.at("knowledge").at("shown"), false);
  EXPECT_EQ(past.at("calibration").at("rejected"), false);
  EXPECT_EQ(runs.at("knowledge").at("shown"), true);
  EXPECT_EQ(runs.at("calibration").at("largest_term"), "too_narrow");
  EXPECT_EQ(runs.at("checks").at(0).at("passed_without_knowledge"), Json::array());
}

class RealAmounts : public WithRealRecords {
 protected:
  static Json run(const std::string& command) {
    const ProgramRun done = run_shell(command + " --json", std::string(kRealRecords) + "/more");
    EXPECT_EQ(done.status, 0) << done.err;
    return done.json();
  }
  static Json reference(const char* record) {
    return Json::parse(file_contents(std::string(kRealRecords) + "/more/reference.json"))
        .at("records")
        .at(record);
  }
  static void expect_near(const Json& ours, const Json& theirs) {
    EXPECT_NEAR(ours.get<double>(), theirs.get<double>(), 1e-8);
  }
};

TEST_F(RealAmounts, FluSightAgreesWithItsReference) {
  for (const std::string scale : {"natural", "log1p"}) {
    const std::string flags =
        " flusight/forecasts.csv.gz --forecaster model_id --quantile-level output_type_id "
        "--forecast value"
        " --event target_end_date,location,horizon --time target_end_date --where 'horizon>=0'"
        " --truth flusight/truth_2024-04-27.csv --truth-key target_end_date=date --outcome value"
        " --baseline FluSight-baseline" +
        std::string(scale == "log1p" ? " --transform log1p" : "");
    const Json expected = reference("flusight").at(scale);
    const Json scored = run("forecheck score" + flags);
    ASSERT_EQ(scored.at("forecasters").size(), 28);
    for (const Json& one : scored.at("forecasters")) {
      const Json& theirs = expected.at(one.at("name").get<std::string>());
      EXPECT_EQ(one.at("rows"), theirs.at("n"));
      for (const char* score :
           {"wis", "pinball", "dispersion", "overprediction", "underprediction", "ae_median"})
        expect_near(one.at("scores").at(score), theirs.at(score));
      expect_near(one.at("scores").at("coverage").at("0.5"), theirs.at("coverage_50"));
      expect_near(one.at("scores").at("coverage").at("0.95"), theirs.at("coverage_95"));
    }
    const Json compared = run("forecheck compare --lead 4" + flags);
    for (const Json& place : compared.at("ranking"))
      expect_near(place.at("relative_skill"),
                  expected.at(place.at("name").get<std::string>()).at("scaled_relative_skill"));
  }
}

TEST_F(RealAmounts, InnsbruckAgreesWithItsReference) {
  const Json expected = reference("innsbruck");
  const Json raw =
      run("forecheck audit innsbruck/RainIbk.csv --outcome rain --members 'rainfc.*' --lead 8")
          .at("forecasters")
          .at(0);
  for (const char* score : {"crps", "crps_fair"})
    expect_near(raw.at("scores").at(score), expected.at("all_mm").at(score));
  expect_near(raw.at("scores").at("coverage").at("0.833333"),
              expected.at("all_mm").at("range_coverage"));
  for (std::size_t rank = 0; rank < 12; ++rank)
    expect_near(raw.at("histogram").at("shares").at(rank),
                expected.at("all_mm").at("rank_histogram").at(rank));
  EXPECT_EQ(raw.at("knowledge").at("shown"), true);
  EXPECT_EQ(raw.at("calibration").at("rejected"), true);
  EXPECT_EQ(raw.at("calibration").at("largest_term"), "too_high");

  const Json roots =
      // The paper drops the ensembles that have no spread, which here are all zeros.
      run("grep -Ev '(,0(\\.0)?){11}$' innsbruck/RainIbk.csv | "
          "forecheck score - --members 'rainfc.*' --transform sqrt --outcome "
          "rain --where 'date>=2005-01-01'");
  EXPECT_NEAR(roots.at("forecasters").at(0).at("scores").at("crps").get<double>(), 1.321, 0.0005);

  const Json fitted =
      run("forecheck audit innsbruck/emos_refit.csv --outcome sqrt_rain --lead 8"
          " --distribution 'normal(mean=gauss_location, sd=gauss_scale, floor=0)'"
          " --distribution 'logistic(location=logis_location, scale=logis_scale, floor=0)'");
  for (const Json& one : fitted.at("forecasters")) {
    const Json& theirs = expected.at("emos_" + one.at("name").get<std::string>());
    expect_near(one.at("scores").at("crps"), theirs.at("crps"));
    expect_near(one.at("scores").at("log"), theirs.at("log_score"));
    expect_near(one.at("scores").at("coverage").at("0.9"), theirs.at("coverage_90"));
    EXPECT_EQ(one.at("knowledge").at("shown"), true);
  }
}

TEST_F(RealAmounts, AHistoricalSimulationKnowsNothingAndDecoysPassItsBacktests) {
  const Json expected = reference("sp500_var");
  const Json own =
      run("forecheck audit sp500_var/risk_forecasts.csv --outcome r --quantiles 0.025=q")
          .at("forecasters")
          .at(0);
  const Json& tests = own.at("backtests");
  expect_near(own.at("scores").at("pinball"), expected.at("pinball"));
  expect_near(tests.at("kupiec").at("statistic"), expected.at("kupiec").at("lr"));
  expect_near(tests.at("christoffersen").at("statistic"),
              expected.at("christoffersen_cc").at("lr"));
  for (std::size_t year = 0; year < 18; ++year)
    EXPECT_EQ(tests.at("traffic_lights").at(year).at("zone"),
              expected.at("traffic_light").at("zone").at(year));
  EXPECT_EQ(own.at("knowledge").at("shown"), false);
  EXPECT_EQ(own.at("calibration").at("rejected"), true);
  EXPECT_EQ(own.at("checks").at(3).at("name"), "kupiec");
  EXPECT_THAT(own.at("checks").at(3).at("passed_without_knowledge"), Contains("tracker"));
}

}  // namespace
}  // namespace forecheck
