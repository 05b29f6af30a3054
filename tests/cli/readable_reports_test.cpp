#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <set>
#include <string>
#include <vector>

#include "cli/reports.hpp"

// Ways in which a report can be true and still mislead. Every page is also held to
// inspect_report.js, which covers tooltips, screen readers, scripts and what fits.

namespace forecheck::reports {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// A long table in which each forecaster says `says(its number, the true chance)`.
std::string field(const std::vector<std::string>& names, int events, const auto& says) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "time,forecaster,prob,outcome\n";
  for (int event = 0; event < events; ++event) {
    const double truth = coins.uniform();
    const int outcome = coins.uniform() < truth ? 1 : 0;
    for (std::size_t i = 0; i < names.size(); ++i) {
      table += fmt::format("{},{},{:.5f},{}\n", event, names[i], says(i, truth), outcome);
    }
  }
  return table;
}

std::vector<std::string> numbered(int count, const std::string& before, const std::string& after) {
  std::vector<std::string> names(count);
  for (int i = 0; i < count; ++i) names[i] = fmt::format("{}{}{}", before, i, after);
  return names;
}

TEST_F(InBrowser, TheEvidenceHasEveryDateAndMarksWhereItCrossed) {
  const Seen seen = shown("audit rain.csv");
  EXPECT_EQ(seen.series(2, 0).at("corners"), 92);
  EXPECT_THAT(seen.charts[2]["x_labels"], Contains("2025-08"));
  const nlohmann::json expert =
      folder.run("forecheck audit rain.csv --json --curves").json()["forecasters"][0];
  int rows = 0;
  for (const nlohmann::json& point : expert.at("evidence")) {
    if (rows == 0 && point.at("knowledge_log_e") >= std::log(40)) rows = point.at("rows");
  }
  ASSERT_GT(rows, 0);
  const std::string date =
      folder.run(fmt::format("grep ,expert, rain.csv | sed -n {}p", rows)).out.substr(0, 10);
  EXPECT_THAT(seen.tips(2, 2), testing::ElementsAre(AllOf(HasSubstr("expert"), HasSubstr(date))));
  EXPECT_THAT(seen.text, HasSubstr(fmt::format("expert on {} (row {})", date, rows)));
}

TEST_F(InBrowser, TooltipsNameTheForecaster) {
  const Seen seen = shown("audit rain.csv");
  for (const nlohmann::json& chart : seen.charts) {
    for (const nlohmann::json& series : chart.at("series")) {
      EXPECT_THAT(series.at("tips").get<std::vector<std::string>>(),
                  Each(testing::ContainsRegex("expert|almanac")));
    }
  }
}

TEST_F(InBrowser, LongNamesStayApartAndPushNothingOffThePage) {
  for (const std::size_t half : {15, 38, 70}) {
    const std::vector<std::string> names =
        numbered(8, std::string(half, 'm'), std::string(half - 1, 'n'));
    folder.add("long.csv", field(names, 60, [](std::size_t i, double truth) {
                 return std::lerp(truth, 0.5, static_cast<double>(i) / 8);
               }));
    const Seen audit = shown("audit long.csv --event time --unordered");
    EXPECT_EQ(std::set(audit.cards.begin(), audit.cards.end()).size(), 8U);
    EXPECT_THAT(shown("compare long.csv --event time").y_axes(), Contains("Pair"));
  }
}

TEST_F(InBrowser, AFailedRequirementLeadsThePage) {
  for (const char* command :
       {"audit rain.csv --require knowledge", "compare rain.csv --require 'almanac>expert'"}) {
    const Seen seen = see(browser, folder, fmt::format("forecheck {}", command), 1);
    EXPECT_EQ(seen.headline, "Requirement not met.");
    EXPECT_LT(seen.text.find("almanac"), seen.text.find("rain.csv"));
  }
}

TEST_F(InBrowser, TheMiscalibratedAreAmongThoseShownInDetail) {
  folder.add("sixty.csv", field(numbered(60, "f", ""), 400, [](std::size_t i, double truth) {
               return i < 43 ? truth : truth / 3;
             }));
  const Seen seen = shown("audit sixty.csv --event time");
  EXPECT_THAT(seen.headline, HasSubstr("17 of the 60 judged are miscalibrated"));
  EXPECT_THAT(seen.cards, Contains(testing::MatchesRegex("f(4[3-9]|5[0-9])")));
  EXPECT_THAT(seen.cards, Contains(testing::MatchesRegex("f[0-3]?[0-9]")));
}

TEST_F(InBrowser, ACountOfNaturesAnswersTheQuestionAboveIt) {
  const Seen seen = shown(
      "simulate --rule 'brier < 2' --pool 'random_markov(count=20)' --forecaster base_rate --days "
      "20 --trials 20");
  EXPECT_THAT(seen.text, testing::ContainsRegex("does it get through[^\n]*\n+On 20 of 20 natures"));
  EXPECT_THAT(seen.text, Not(HasSubstr("natures expose it")));
}

TEST_F(InBrowser, RareGradesAreSpreadOutOnLogOdds) {
  constexpr std::array kGrades = {0.0005, 0.002, 0.01, 0.05, 0.2};
  std::string table = "pd,defaults,loans\n";
  for (const double pd : kGrades) table += fmt::format("{},{:.0f},4000\n", pd, 4000 * pd);
  folder.add("grades.csv", table);
  const Seen seen =
      shown("audit grades.csv --forecast pd --successes defaults --trials loans --unordered");
  ASSERT_THAT(seen.y_axes().at(2), AllOf(StartsWith("How often"), HasSubstr("log odds")));
  const std::vector<double> heights = seen.series(2, 0).at("heights");
  ASSERT_EQ(heights.size(), kGrades.size());
  for (std::size_t i = 1; i < heights.size(); ++i) EXPECT_GT(heights[i] - heights[i - 1], 30);
}

}  // namespace
}  // namespace forecheck::reports
