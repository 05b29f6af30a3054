#include "support/real_records.hpp"

#include <utility>

#include "support/reading/reading.hpp"

namespace forecheck {
namespace {

class PublishedFiles : public WithRealRecords {
 protected:
  static Worded read(const std::string& command) {
    RecordOptions options = options_of(command);
    const std::string folder = std::string(kRealRecords) + "/";
    for (std::string& file : options.files) file.insert(0, folder);
    if (!options.truth.empty()) options.truth.insert(0, folder);
    return read_dataset(options);
  }
};

constexpr const char* kGovernors =
    "governors_elections.csv --forecast probwin --outcome probwin_outcome ";

TEST_F(PublishedFiles, GiveTheirKnownNumbersOfForecastsAndNoAlarm) {
  const std::vector<std::pair<std::string, std::size_t>> records = {
      {"niamey_rain_2016.csv --forecast Logistic,EMOS,ENS,EPC --outcome obs", 92},
      {"solar_flares_c1.csv --forecast MCSTAT,NOAA --outcome rlz.C1 --time VALID_DATE --na -0.01",
       595},
      {"tampere_pop_2003.csv --categories 0=p24_cat0,1=p24_cat1,2=p24_cat2 --outcome obs "
       "--thresholds 0.2,4.4 --time yyyy,mm,dd",
       346},
      {"mlb_2010_2019.csv --forecast fivethirtyeight,vegas --outcome y --file-order", 25'165},
      {"mlb_2010_2019.csv --forecast fivethirtyeight --outcome y --time date", 25'165},
      {"nfl_elo_games.csv --forecast elo_prob1 --outcome result1 --where result1!=0.5", 16'494},
      {"nfl_elo_games.csv --forecast elo_prob1 --outcome result1 --time date "
       "--event date,team1,team2 --where result1!=0.5",
       16'494},
      {std::string(kGovernors) +
           "--time election_date --issued forecast_date --event year,state --keep last "
           "--where party=D --where forecast_type=classic",
       72},
      {"premier_league_2015_16_odds.csv --categories H=B365H,D=B365D,A=B365A --odds --outcome FTR "
       "--time Date",
       380},
      {"flusight/2025-01-11-FluSight-ensemble.csv flusight/2025-01-11-FluSight-baseline_cat.csv "
       "--forecast value --category output_type_id --event target,location,horizon,target_end_date "
       "--order large_decrease,decrease,stable,increase,large_increase --time reference_date "
       "--truth flusight/oracle-output.csv --outcome oracle_value "
       "--where 'target=wk flu hosp rate change'",
       212},
      {"coin_flips_2023.txt --constant 0.51 --successes same --trials flips --unordered", 350'757}};
  for (const auto& [command, forecasts] : records) {
    const Worded dataset = read(command);
    ASSERT_EQ(dataset.panels.size(), 1U) << command;
    const Panel& panel = dataset.panels.front();
    EXPECT_EQ(panel.outcomes.size() - panel.forecasters.at(0).without_forecast, forecasts)
        << command;
    EXPECT_EQ(dataset.verdicts_withheld, std::nullopt) << command;
    EXPECT_THAT(dataset.warnings, Not(Contains(testing::ContainsRegex("--(truth|lead|time)"))))
        << command;
  }
}

TEST_F(PublishedFiles, RawGovernorsGetNoVerdictUntilTheAdviceIsFollowed) {
  for (const char* flags : {"", "--time forecast_date", "--time election_date", "--unordered",
                            "--forecaster forecast_type --where party=D"}) {
    EXPECT_THAT(read(std::string(kGovernors) + flags).verdicts_withheld.value_or(""),
                AllOf(HasSubstr("\"candidate\""), HasSubstr("--event COL,COL"),
                      HasSubstr("--issued"), HasSubstr("--where"), HasSubstr("--independent")));
  }
  const std::string races =
      std::string(kGovernors) +
      "--event year,state --issued forecast_date --forecaster forecast_type --where party=D";
  EXPECT_THAT(read(races).verdicts_withheld.value_or(""), HasSubstr("--time election_date"));
  const Worded mended = read(races + " --time election_date");
  EXPECT_FALSE(mended.verdicts_withheld);
  EXPECT_EQ(mended.panels.at(0).outcomes.size(), 109U);
}

}  // namespace
}  // namespace forecheck
