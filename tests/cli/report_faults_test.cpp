#include <array>

#include "cli/reports.hpp"

// Reports that disagreed with themselves, or hid what their reader needed.
namespace forecheck::reports {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

/// Medians that err more down the list. The last is the baseline.
std::string models_of_amounts(int models) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "time,model,said,y\n";
  for (int time = 0; time < 40; ++time) {
    const double y = 10 * coins.uniform();
    for (int i = 0; i < models; ++i) {
      table +=
          fmt::format("{},{},{},{}\n", time, i + 1 == models ? "flat-rule" : fmt::format("m{}", i),
                      y + (1 + i) * (coins.uniform() - 0.5) + (i + 1 == models ? 50 : 0), y);
    }
  }
  return table;
}

TEST_F(InBrowser, EvidenceIsDatedAtTheFirstRowThatSufficedAndNotAtAPlottedOne) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::string table = "time,low,high,y\n";
  for (int time = 0; time < 3000; ++time) {
    const double y = coins.uniform();
    const double centre = y + 0.9 * (coins.uniform() - 0.5);
    table += fmt::format("{},{},{},{}\n", time, centre - 0.33, centre + 0.33, y);
  }
  folder.add("long.csv", table);
  const std::string flags = " --interval low,high --coverage 0.9 --outcome y";
  const Seen seen = shown("audit long.csv" + flags);
  const nlohmann::json whole =
      folder.run("forecheck audit long.csv --curves --json" + flags).json();
  for (const auto& [claim, verdict] :
       {std::pair("knowledge", "shown"), {"calibration", "rejected"}}) {
    const int first = whole["forecasters"][0][claim].at("first_crossed");
    EXPECT_THAT(seen.text, HasSubstr(fmt::format("on {} (row {})", first - 1, first))) << claim;
    for (int rows = std::max(1, first - 40); rows <= first; ++rows) {
      const ProgramRun so_far = folder.run(
          fmt::format("head -{} long.csv | forecheck audit - --json{}", rows + 1, flags));
      EXPECT_EQ(so_far.json()["forecasters"][0][claim].at(verdict), rows == first) << claim << rows;
    }
  }
}

TEST_F(InBrowser, TheBaselineIsNamedTabledAndChartedHoweverLowItRanks) {
  folder.add("models.csv", models_of_amounts(25));
  const Seen seen = shown(
      "compare models.csv --forecaster model --point said --outcome y --event time --baseline "
      "flat-rule");
  EXPECT_THAT(seen.text,
              AllOf(HasSubstr("The baseline, flat-rule, "),
                    HasSubstr("relative: below 1 is better"), Not(HasSubstr("leave the frame"))));
  for (const char* part : {"table", ".plot"}) {
    EXPECT_THAT(browser.evaluate(fmt::format("document.querySelector('{}').textContent", part))
                    .get<std::string>(),
                HasSubstr("flat-rule"))
        << part;
  }
}

TEST_F(InBrowser, APhoneShowsEachNameWholeBesideItsScoreOrItsVerdict) {
  folder.add("long.csv", tournament(5, 60, 1, repeated("a long name ", 5)));
  for (const auto& [job, heading] : {std::pair("compare", "Brier"), {"audit", "verdict"}}) {
    std::ignore = folder.report(fmt::format("forecheck {} long.csv --event time", job));
    browser.open(folder.path("report.html"), 375);
    const auto is_in_sight = [&](const char* column, int scrolled) {
      return browser.evaluate(fmt::format(R"js((() => {{
        const table = document.querySelector("table");
        const place = [...table.rows[0].cells].findIndex((cell) => cell.textContent === "{}");
        table.parentElement.scrollLeft = {};
        const {{ left, right }} = table.rows[1].cells[place].getBoundingClientRect();
        const frame = table.parentElement.getBoundingClientRect();
        return left >= frame.left - 1 && right <= frame.right + 1;
      }})())js",
                                          column, scrolled));
    };
    EXPECT_EQ(is_in_sight(heading, 0), true) << job;
    EXPECT_EQ(is_in_sight("forecaster", 0), true) << job;
    EXPECT_EQ(is_in_sight("forecaster", 1000), true) << job;
  }
}

TEST_F(InBrowser, NamesAreShortenedByCharactersAndKeepTheirNeighboursInOrder) {
  const std::string russian = "Александра Владимировна Константинопольская-Преображенская";
  folder.add("russian.csv", tournament(2, 40, 1, russian));
  EXPECT_THAT(shown("audit russian.csv --event time").cards, Contains(russian + "0"));

  folder.add("arabic.csv", tournament(4, 300, 1, "نموذج"));
  std::ignore = shown("audit arabic.csv --event time");
  // The headline lists the two who know something, and then the two who do not.
  const nlohmann::json lefts = browser.evaluate(R"js((() => {
    const text = document.querySelector("h1").firstChild;
    document.querySelector("h1").style.whiteSpace = "nowrap";
    return [..."0213"].map((digit) => {
      const range = new Range();
      range.setStart(text, text.data.indexOf(digit));
      range.setEnd(text, range.startOffset + 1);
      return range.getBoundingClientRect().left;
    });
  })())js");
  EXPECT_TRUE(std::ranges::is_sorted(lefts.get<std::vector<double>>())) << lefts;
}

TEST_F(InBrowser, LightsDifferInGreyscaleAndHaveAKey) {
  std::string table = "year,grade,pd,defaults,obligors\n";
  for (int cell = 0; cell < 24; ++cell)
    table += fmt::format("{},g{},0.1,{},1000\n", 2020 + cell / 12, cell % 12,
                         std::array{100, 119, 150}.at(cell % 3));
  folder.add("grades.csv", table);
  EXPECT_THAT(
      shown(
          "backtest grades.csv --grade grade --cohort year --successes defaults --trials obligors")
          .text,
      AllOf(HasSubstr("○ is green"), HasSubstr("▲ is amber"), HasSubstr("■ is red")));
  const nlohmann::json lights = browser.evaluate(R"js(["green", "amber", "red"].map((light) => {
    const cell = document.querySelector(".matrix td." + light);
    const [red, green, blue] = getComputedStyle(cell).backgroundColor.match(/\d+/g);
    return [cell.textContent, (0.299 * red + 0.587 * green + 0.114 * blue) / 255];
  }))js");
  for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(lights[i][0], (std::array{"○", "▲", "■"}.at(i)));
  for (std::size_t i = 1; i < 3; ++i)
    EXPECT_GT(lights[i - 1][1].get<double>() - lights[i][1].get<double>(), 0.2);
}

TEST_F(InBrowser, WhatTheBotsWonIsInTheHeadlineAndEachRuleIsExplained) {
  const Seen seen =
      shown("compare " FORECHECK_SOURCE_DIR
            "/examples/tournament.csv --forecaster user --event question --unordered --decoys");
  EXPECT_THAT(seen.headline, HasSubstr("A bot that knows nothing would come first under"));
  for (const char* rule : {"adjusted", "mean", "peer", "peer_mean", "relative", "charged", "crowd"})
    EXPECT_THAT(seen.text, HasSubstr(fmt::format("\n{} ranks by ", rule)));
  const nlohmann::json links = browser.evaluate(R"js([...document.querySelectorAll("nav a")].map(
      (link) => [link.textContent, document.querySelector(link.hash + " h2").textContent]))js");
  ASSERT_GT(links.size(), 4U);
  EXPECT_EQ(links[0][0], "Could ignorance win this leaderboard?");
  for (const nlohmann::json& link : links) EXPECT_EQ(link[0], link[1]);
}

TEST_F(InBrowser, TheCheatThatThePageCallsBestIsTheOneThatIsSaved) {
  const Seen seen = shown(
      "attack --rule 'auc > 0.7' --days 60 --pool '[iid(p=0.3), iid(p=0.6)]' --out cheater.json");
  const std::string saved =
      nlohmann::json::parse(file_contents(folder.path("cheater.json"))).dump();
  EXPECT_THAT(saved, HasSubstr("bisect"));
  EXPECT_THAT(seen.text,
              AllOf(HasSubstr("The best cheat was bisector"),
                    HasSubstr("Saved the best cheat, bisector"), Not(HasSubstr("the cheater"))));
}

}  // namespace
}  // namespace forecheck::reports
