#include <fmt/format.h>

#include "support/reading/reading.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::DoubleEq;

TEST(Odds, AreReadInEveryUsualNotation) {
  for (const char* rows : {"2.5,1\n1.25,0\n2,1\n", "+150,1\n-400,0\nEVEN,1\n",
                           "150,1\n-400,0\n100,1\n", "3/2,1\n1-4,0\nevens,1\n"}) {
    EXPECT_THAT(forecasts_of(std::string("p,y\n") + rows, "--odds"),
                ElementsAre(DoubleEq(0.4), DoubleEq(0.8), DoubleEq(0.5)));
  }
}

TEST(Odds, InDoubtOrInTwoNotationsAreRefused) {
  const std::string unsigned_odds = "p,y\n150,1\n400,0\n";
  EXPECT_THAT(refusal(unsigned_odds, "--odds"), HasSubstr("--odds-format american"));
  EXPECT_THAT(forecasts_of(unsigned_odds, "--odds --odds-format american"), ElementsAre(0.4, 0.2));
  EXPECT_THAT(refusal("p,y\n2.5,1\n-999,0\n", "--odds"), HasSubstr("--na=-999"));
  EXPECT_THAT(refusal("p,y\n5/2,1\n3,0\n", "--odds"), HasSubstr("notation"));
}

TEST(Odds, KeepTheirNotationThroughALongFile) {
  const auto after = [](const char* first, const char* rest) {
    return lines_of("p,y", 60'000, [=](std::size_t i) {
      return fmt::format("{},{}", i == 0 ? first : rest, i % 2);
    });
  };
  EXPECT_EQ(forecasts_of(after("-110", "400"), "--odds").back(), 0.2);
  EXPECT_EQ(forecasts_of(after("2.5", "400"), "--odds").back(), 0.0025);
}

TEST(Thresholds, TakeEachSign) {
  const auto outcomes = [](const std::string& cut) {
    return panel_of("p,y\n.5,-1\n.5,0\n.5,1\n", "--thresholds " + cut).outcomes;
  };
  EXPECT_THAT(outcomes("<0"), ElementsAre(1, 0, 0));
  EXPECT_THAT(outcomes("<=0"), ElementsAre(1, 1, 0));
  EXPECT_THAT(outcomes(">=0"), ElementsAre(0, 1, 1));
  EXPECT_THAT(outcomes(">0"), ElementsAre(0, 0, 1));
  EXPECT_THAT(read_text("p,y\n.5,1\n", "--thresholds <0").labels, ElementsAre(">= 0", "< 0"));
}

TEST(WinnersListedFirst, AreDealtOutWithTheirForecasts) {
  constexpr std::size_t kRows = 1'000;
  const Panel panel = panel_of(
      lines_of("day,a,b,c", kRows, [](std::size_t i) { return fmt::format("{},.5,.3,.2", i / 9); }),
      "--categories a,b,c --always a");
  for (std::size_t row = 0; row < kRows; ++row)
    ASSERT_EQ(panel.forecasters.at(0).forecasts[3 * row + panel.outcomes[row]], 0.5);
  // By Hoeffding's inequality, a fair deal is this far out with a chance below 1e-8.
  for (const int side : {0, 1, 2})
    EXPECT_NEAR(static_cast<double>(std::ranges::count(panel.outcomes, side)), kRows / 3.0, 100);
}

TEST(DateFormats, MayLackADayOrAMonthButHaveToFit) {
  const std::string months = "date,p,y\n01.1971,.1,0\n12.1970,.2,1\n";
  EXPECT_THAT(panel_of(months, "--date-format %m.%Y").frame.days, ElementsAre(334, 365));
  EXPECT_THAT(panel_of("date,p,y\nFY1971,.1,0\n", "--date-format FY%Y").frame.days,
              ElementsAre(365));
  EXPECT_THAT(refusal(months, "--date-format %Y-%m"), HasSubstr("does not fit"));
  for (const char* cell : {"13.1970", "1.199", "1972-01-01"})
    EXPECT_THAT(refusal(months + cell + ",.5,1\n", "--date-format %m.%Y"),
                HasSubstr("does not fit"));
  EXPECT_THAT(refusal("date,p,y\n2020.9,.1,0\n2020.10,.2,1\n"), HasSubstr("%Y.%m"));
}

TEST(TruthFiles, MayShareANameWithTheForecastsAndHoldTheGroups) {
  const TempFile truth("truth.csv", "day,id,topic,value\n1,a,x,1\n2,b,z,0\n3,c,x,0\n0,d,z,1\n");
  const Worded dataset =
      read_text("day,id,team,value\n1,a,t,.9\n2,b,t,.2\n3,c,t,.3\n4,e,t,.5\n",
                "--forecast value --outcome value --event id --by topic --truth " + truth.path());
  ASSERT_EQ(dataset.panels.size(), 2U);
  EXPECT_EQ(dataset.panels[1].group, "z");
  EXPECT_THAT(dataset.panels[0].forecasters.at(0).forecasts, ElementsAre(0.9, 0.3));
  EXPECT_THAT(dataset.panels[1].outcomes, ElementsAre(1, 0));
  EXPECT_THAT(dataset.notes, Contains(HasSubstr("Dropped 1 row")));
  EXPECT_EQ(read_text("id,team,p\na,t,.9\n",
                      "--outcome value --event id --by topic,team --truth " + truth.path())
                .panels.at(0)
                .group,
            "x, t");
}

}  // namespace
}  // namespace forecheck
