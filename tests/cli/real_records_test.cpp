#include "support/real_records.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <string>

#include "support/program.hpp"

// Scores are held to reference.json, which was computed with scikit-learn and SciPy. Each ln E is
// held to this program's own value, so that a change of method is noticed.

namespace forecheck {
namespace {

using Json = nlohmann::json;
using testing::HasSubstr;

constexpr const char* kNiamey =
    "niamey_rain_2016.csv --forecast Logistic,EMOS,ENS,EPC --outcome obs";
constexpr const char* kFlares = "solar_flares_c1.csv --outcome rlz.C1 --time VALID_DATE --na=-0.01";
constexpr const char* kTampere = "tampere_pop_2003.csv --outcome obs --time yyyy,mm,dd";
constexpr const char* kBaseball = "mlb_2010_2019.csv --outcome y";
constexpr const char* kGovernors =
    "governors_elections.csv --forecast probwin --outcome probwin_outcome";
constexpr const char* kCoins = "coin_flips_2023.txt --successes same --trials flips --unordered";

class RealRecords : public WithRealRecords {
 protected:
  static ProgramRun run(const std::string& arguments) {
    return run_shell("forecheck " + arguments, kRealRecords);
  }

  /// The forecasters of an audit that must give verdicts.
  static Json audit(const std::string& record, const std::string& flags = "") {
    const ProgramRun done = run(fmt::format("audit --json {} {}", record, flags));
    EXPECT_EQ(done.status, 0) << done.err;
    const Json result = done.json();
    EXPECT_EQ(result.at("verdicts_withheld"), nullptr);
    return result.at("forecasters");
  }

  static Json score(const std::string& record, const std::string& flags = "") {
    const ProgramRun done = run(fmt::format("score --json {} {}", record, flags));
    EXPECT_EQ(done.status, 0) << done.err;
    return done.json().at("forecasters");
  }

  static Json reference(const std::string& file, const std::string& kind) {
    const Json all = Json::parse(file_contents(std::string(kRealRecords) + "/reference.json"));
    return all.at("files").at(file).at(kind);
  }
};

void expect_figures(const Json& ours, const Json& theirs,
                    const std::map<std::string, std::string>& names) {
  for (const auto& [our_name, their_name] : names) {
    if (theirs.at(their_name).is_null()) {
      EXPECT_EQ(ours.at(our_name), "inf");
    } else {
      EXPECT_NEAR(ours.at(our_name), theirs.at(their_name), 1e-10) << our_name << " " << theirs;
    }
  }
}

void expect_event(const Json& event, const Json& theirs) {
  expect_figures(event, theirs, {{"auc", "auc"}, {"mcb", "mcb"}, {"dsc", "dsc"}, {"unc", "unc"}});
  EXPECT_NEAR(event.at("frequency").get<double>() * theirs.at("n").get<double>(),
              theirs.at("positives"), 1e-6);
}

void expect_binary(const Json& ours, const Json& theirs) {
  EXPECT_EQ(ours.at("rows"), theirs.at("n")) << theirs;
  EXPECT_EQ(ours.at("impossible").at("count"), theirs.at("certain_and_wrong"));
  expect_figures(ours.at("scores"), theirs,
                 {{"brier", "brier"},
                  {"log", "log_score"},
                  {"auc", "auc"},
                  {"mcb", "mcb"},
                  {"dsc", "dsc"},
                  {"unc", "unc"}});
  expect_event(ours.at("events").at(0), theirs);
}

/// Three columns hold forecasts that differ by under 10^-15, which to us are ties and to the
/// reference are not. These are scikit-learn's AUCs once they are rounded to 12 decimals.
Json with_near_ties_pooled(Json theirs) {
  const std::map<std::string, double> aucs = {{"fivethirtyeight", 0.589034963970845},
                                              {"fivethirtyeight_old", 0.5795387654197606},
                                              {"elo_prob1", 0.7092858116747198}};
  if (const auto pooled = aucs.find(theirs.at("forecast")); pooled != aucs.end()) {
    EXPECT_NEAR(pooled->second, theirs.at("auc"), 3e-8);
    theirs["auc"] = pooled->second;
  }
  return theirs;
}

void expect_categorical(const Json& ours, const Json& theirs) {
  EXPECT_EQ(ours.at("rows"), theirs.at("n"));
  EXPECT_EQ(ours.at("impossible").at("count"), theirs.at("zero_on_outcome"));
  expect_figures(ours.at("scores"), theirs,
                 {{"brier", "brier_sum"}, {"log", "log_score"}, {"rps", "rps"}});
}

void expect_log_e(const Json& claim, double expected) {
  EXPECT_NEAR(claim.at("log_e"), expected, 0.05);
}

Json check_of(const Json& forecaster, const std::string& name) {
  const Json& checks = forecaster.at("checks");
  const auto found = std::find_if(checks.begin(), checks.end(),
                                  [&](const Json& check) { return check.at("name") == name; });
  return found == checks.end() ? Json() : *found;
}

TEST_F(RealRecords, NiameyShowsKnowledgeInLogisticAlone) {
  const Json all = audit(kNiamey);
  const Json theirs = reference("niamey_rain_2016.csv", "binary");
  const std::array log_e = {4.72, 1.91, -0.48, -2.26};
  for (std::size_t i = 0; i < log_e.size(); ++i) {
    const Json& ours = all.at(i);
    expect_binary(ours, theirs.at(i));
    expect_log_e(ours.at("knowledge"), log_e[i]);
    EXPECT_EQ(ours.at("knowledge").at("shown"), ours.at("name") == "Logistic");
    EXPECT_EQ(ours.at("calibration").at("rejected"), ours.at("name") == "ENS");
    EXPECT_EQ(check_of(ours, "biased").at("passed"), ours.at("name") == "ENS");
  }
  expect_log_e(all.at(2).at("calibration"), 17.92);
}

TEST_F(RealRecords, SolarFlares) {
  const Json all = audit(kFlares, "--forecast NOAA,SIDC,ASSA,MCSTAT,CLIM120");
  const auto expect_rungs = [](const Json& forecaster, double headline, double lower) {
    expect_log_e(forecaster.at("knowledge"), headline);
    expect_log_e(forecaster.at("knowledge").at("beats_base_rate"), lower);
  };
  expect_rungs(all.at(0), 6.74, 125.14);
  expect_rungs(all.at(1), 0.20, 90.28);
  expect_rungs(all.at(4), -0.35, 7.92);
  EXPECT_EQ(all.at(3).at("dropped"), 136);
  EXPECT_NEAR(check_of(all.at(0), "biased").at("statistic"), 171.4, 0.05);
  expect_log_e(audit(kFlares, "--forecast NOAA --lead 2").at(0).at("knowledge"), 21.24);

  const Json constants = audit(kFlares, "--constant 0.05 --constant 0");
  expect_log_e(constants.at(0).at("knowledge").at("beats_base_rate"), 2.94);
  EXPECT_EQ(check_of(constants.at(1), "biased").at("statistic"), 177.5);
  EXPECT_NEAR(check_of(constants.at(1), "biased").at("threshold"), 33.1, 0.05);
}

TEST_F(RealRecords, SolarFlareScoresOnOwnAndOnCommonRows) {
  for (const Json& theirs : reference("solar_flares_c1.csv", "binary")) {
    const bool common = theirs.at("filter").get<std::string>().starts_with("ASSA, MCEVOL");
    const std::string flags =
        fmt::format("--forecast {} {}", theirs.at("forecast").get<std::string>(),
                    common ? "--where 'ASSA>=0' --where 'MCEVOL>=0' --where 'MCSTAT>=0'" : "");
    expect_binary(audit(kFlares, flags).at(0), theirs);
  }
}

TEST_F(RealRecords, Tampere) {
  const Json categorical = reference("tampere_pop_2003.csv", "categorical");
  const Json binary = reference("tampere_pop_2003.csv", "binary");
  const auto flags = [](int hours) {
    return fmt::format("--categories 0=p{0}_cat0,1=p{0}_cat1,2=p{0}_cat2 --thresholds 0.2,4.4",
                       hours);
  };
  for (const auto& [index, hours] : {std::pair{0, 24}, std::pair{1, 48}}) {
    expect_categorical(audit(kTampere, flags(hours)).at(0), categorical.at(index));
    const std::string wet = fmt::format("--forecast p{0}_cat1+p{0}_cat2 --thresholds 0.2", hours);
    const std::string soaked = fmt::format("--forecast p{}_cat2 --thresholds 4.4", hours);
    expect_binary(audit(kTampere, wet).at(0), binary.at(std::size_t{2} * index));
    expect_binary(audit(kTampere, soaked).at(0), binary.at(std::size_t{2} * index + 1));
  }
  expect_log_e(audit(kTampere, flags(24)).at(0).at("knowledge"), 21.05);
  expect_log_e(audit(kTampere, flags(24) + " --where 'p24_cat0>=0'").at(0).at("knowledge"), 21.08);
}

TEST_F(RealRecords, BaseballInFileOrder) {
  const Json all =
      audit(kBaseball, "--forecast fivethirtyeight,constant,laplace,k29,vegas --file-order");
  expect_log_e(all.at(0).at("knowledge"), 35.27);
  expect_log_e(all.at(1).at("knowledge"), -4.80);
  expect_log_e(all.at(2).at("knowledge"), 74.43);
  const auto knowledge = [](const std::string& flags) {
    return audit(kBaseball, flags + " --file-order").at(0).at("knowledge");
  };
  expect_log_e(knowledge("--forecast k29 --baseline laplace"), -5.07);
  expect_log_e(knowledge("--forecast fivethirtyeight --baseline vegas"), -5.07);
  expect_log_e(knowledge("--forecast vegas --baseline fivethirtyeight"), 70.72);
  for (const Json& theirs : reference("mlb_2010_2019.csv", "binary")) {
    const std::string flags = "--forecast " + theirs.at("forecast").get<std::string>();
    expect_binary(score(kBaseball, flags).at(0), with_near_ties_pooled(theirs));
  }
}

TEST_F(RealRecords, BaseballPairs) {
  const Json pairs = run(std::string("compare --json --file-order --strict ") + kBaseball +
                         " --forecast fivethirtyeight,vegas,constant,laplace,k29")
                         .json()
                         .at("pairs");
  EXPECT_NEAR(pairs.at(0).at("lower"), -0.002537, 5e-7);
  EXPECT_NEAR(pairs.at(0).at("upper"), -0.000728, 5e-7);
  EXPECT_EQ(pairs.at(0).at("better"), "vegas");
  for (const Json& theirs : reference("mlb_2010_2019.csv", "comparison")) {
    const auto ours = std::find_if(pairs.begin(), pairs.end(), [&](const Json& pair) {
      return std::minmax(pair.at("first"), pair.at("second")) ==
             std::minmax(theirs.at("first"), theirs.at("second"));
    });
    ASSERT_NE(ours, pairs.end()) << theirs;
    const double sign = ours->at("first") == theirs.at("first") ? 1 : -1;
    EXPECT_NEAR(sign * ours->at("advantage").get<double>(), theirs.at("mean_advantage"), 1e-10);
  }
}

TEST_F(RealRecords, BaseballByDate) {
  const Json ours = audit(kBaseball, "--forecast fivethirtyeight --time date").at(0);
  expect_log_e(ours.at("knowledge"), 30.44);
  expect_log_e(audit(kBaseball, "--forecast fivethirtyeight --time date --independent")
                   .at(0)
                   .at("knowledge"),
               53.01);
  EXPECT_NEAR(ours.at("timing").at("design_effect"), 1.07, 0.005);
}

TEST_F(RealRecords, BaseballWithBothSidesAsRowsHasTwiceTheDesignEffect) {
  // One more row leaves a near miss, which --independent overrules.
  const ProgramRun done = run_shell(
      R"(awk -F, 'NR == 1 { print "date,prob,outcome"; next }
                  { printf "%s,%.15f,%d\n%s,%.15f,%d\n", $1, $11, $9, $1, 1 - $11, 1 - $9 }
                  END { print $1 ",0.4,1" }' mlb_2010_2019.csv |
         forecheck audit - --independent --json)",
      kRealRecords);
  EXPECT_NEAR(done.json().at("forecasters").at(0).at("timing").at("design_effect"), 2.08, 0.01);
  EXPECT_THAT(unwrapped(done.err), HasSubstr("--independent looks wrong"));
}

TEST_F(RealRecords, Nfl) {
  const Json ours = audit(
                        "nfl_elo_games.csv --forecast elo_prob1 --outcome result1 --time date "
                        "--event date,team1,team2 --where 'result1!=0.5'")
                        .at(0);
  expect_binary(ours, with_near_ties_pooled(reference("nfl_elo_games.csv", "binary").at(0)));
  EXPECT_EQ(ours.at("knowledge").at("shown"), true);
}

TEST_F(RealRecords, GovernorsOneRowARace) {
  const Json theirs = reference("governors_elections.csv", "binary");
  const std::string races = " --time election_date --issued forecast_date --event year,state";
  for (const auto& [index, model] :
       {std::pair{1, "classic"}, std::pair{3, "deluxe"}, std::pair{5, "lite"}}) {
    const std::string keep = std::string("--keep last --where forecast_type=") + model;
    expect_binary(audit(kGovernors, keep + races + " --where party=D").at(0), theirs.at(index + 1));
    expect_binary(
        score(kGovernors, keep + " --issued forecast_date --event year,state,candidate").at(0),
        theirs.at(index));
  }
  const Json earliest = audit(kGovernors, races +
                                              " --where party=D --where 'forecast_type!=lite'"
                                              " --where 'forecast_type!=deluxe' --independent")
                            .at(0);
  expect_log_e(earliest.at("calibration"), -0.22);
}

TEST_F(RealRecords, RawGovernorsGetScoresButNoVerdict) {
  for (const std::string flags : {"", "--time forecast_date", "--time election_date"}) {
    const std::string command = fmt::format("audit {} {}", kGovernors, flags);
    const Json ours = run(command + " --json").json().at("forecasters").at(0);
    expect_binary(ours, reference("governors_elections.csv", "binary").at(0));
    EXPECT_EQ(ours.at("knowledge").at("shown"), nullptr);
    EXPECT_EQ(ours.at("calibration").at("rejected"), nullptr);
    const ProgramRun text = run(command + " --require knowledge");
    EXPECT_EQ(text.status, 1);
    EXPECT_THAT(text.out, testing::AllOf(HasSubstr("NO VERDICT"), HasSubstr("--event")));
  }
  // What that spares the user.
  const Json forced = audit(kGovernors, "--file-order --independent").at(0);
  EXPECT_NEAR(forced.at("calibration").at("log_e"), 434, 0.5);
}

TEST_F(RealRecords, PremierLeague) {
  const std::string file = "premier_league_2015_16_odds.csv";
  const auto audit_of = [&](const std::string& bookmaker) {
    return audit(file,
                 fmt::format("--categories H={0}H,D={0}D,A={0}A --odds --outcome FTR --time Date",
                             bookmaker))
        .at(0);
  };
  std::size_t index = 0;
  for (const char* bookmaker : {"B365", "BW", "IW", "LB", "PS", "WH", "VC", "PSC"}) {
    const Json ours = audit_of(bookmaker);
    expect_categorical(ours, reference(file, "categorical").at(index));
    expect_event(ours.at("events").at(0), reference(file, "binary").at(index++));
  }
  expect_log_e(audit_of("B365").at("knowledge"), 2.36);
}

TEST_F(RealRecords, FluSightHasOneStepAndSoShowsNothing) {
  const Json all = audit(
      "flusight/2025-01-11-*.csv --forecast value --category output_type_id "
      "--event target,location,horizon,target_end_date "
      "--order large_decrease,decrease,stable,increase,large_increase --time reference_date "
      "--truth flusight/oracle-output.csv --outcome oracle_value "
      "--where 'target=wk flu hosp rate change'");
  ASSERT_EQ(all.size(), 2U);
  for (const Json& ours : all) {
    const std::string file = "flusight/" + ours.at("name").get<std::string>() + ".csv";
    expect_categorical(ours, reference(file, "categorical").at(0));
    expect_event(ours.at("events").at(2), reference(file, "binary").at(0));
    EXPECT_LE(ours.at("knowledge").at("log_e"), 0);
  }
}

TEST_F(RealRecords, RatingsKnowWhoIsRiskierWithinEachYear) {
  const Json ours = audit("more/sp_defaults/derived_pd.csv",
                          "--forecast pd --successes defaults --trials obligors --cohort year");
  expect_log_e(ours.at(0).at("knowledge"), 735.99);
}

TEST_F(RealRecords, CoinFlips) {
  const Json fair = audit(kCoins, "--constant 0.5").at(0);
  const Json theory = audit(kCoins, "--constant 0.51").at(0);
  expect_binary(fair, reference("coin_flips_2023.txt", "binary").at(0));
  expect_binary(theory, reference("coin_flips_2023.txt", "binary").at(1));
  expect_log_e(fair.at("calibration"), 37.90);
  expect_log_e(theory.at("calibration"), 0.43);
  EXPECT_EQ(fair.at("distance").at("lower"), 0);
  EXPECT_NEAR(fair.at("distance").at("upper"), 0.0555, 0.00005);
}

}  // namespace
}  // namespace forecheck
