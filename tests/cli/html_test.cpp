#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>

#include <string>
#include <vector>

#include "cli/reports.hpp"
#include "support/program.hpp"
#include "support/real_records.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

namespace forecheck::reports {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kEvidence = "Evidence, as odds to 1";
constexpr const char* kReliability = "How often it happened";
constexpr const char* kRoc = "Hits, as a share of events";
constexpr const char* kMurphy = "Mean cost";
constexpr const char* kDecomposition = "Discrimination (DSC)";

TEST_F(InBrowser, TheInspectionCatchesABrokenPage) {
  const std::string page = folder.report("forecheck audit rain.csv");
  folder.add("broken.html",
             page +
                 "<script>0</script><style>use { translate: 9px; pointer-events: none } "
                 ".x-ticks span { left: 0 !important } .line path { stroke: none }</style>");
  browser.open(folder.path("broken.html"), kDesktop);
  EXPECT_THAT(inspect(browser).at("faults").dump(),
              AllOf(HasSubstr("is not where its data is"), HasSubstr("no tooltip"),
                    HasSubstr("collide"), HasSubstr("not drawn"), HasSubstr("became markup")));
  EXPECT_THAT(browser.visit().console, Not(IsEmpty()));

  folder.add("fetches.html", R"(<img src="beside.png">)");
  browser.open(folder.path("fetches.html"), kDesktop);
  EXPECT_THAT(browser.visit().requests, ElementsAre(HasSubstr("beside.png")));
}

TEST_F(InBrowser, AnAuditLeadsWithItsVerdictAndChartsItsFigures) {
  const Seen seen = shown("audit rain.csv");
  EXPECT_EQ(seen.headline,
            "expert knows something.\nSkill is not shown for almanac.\nClassical tests reject "
            "the calibration of almanac.");
  ASSERT_THAT(seen.y_axes(), ElementsAre("Chance", "Chance", kEvidence, kEvidence, kReliability,
                                         kReliability, kRoc, kMurphy, kDecomposition));
  EXPECT_THAT(seen.text, AllOf(HasSubstr("forecheck audit rain.csv --html report.html"),
                               HasSubstr(unwrapped(folder.run("forecheck --version").out)),
                               HasSubstr(folder.sha256sum("rain.csv"))));
  EXPECT_THAT(seen.text, HasSubstr("majority\t–\t–\t–"));
  EXPECT_THAT(seen.text, HasSubstr("base_rate\t–\t–\tpass"));

  const double threshold = seen.series(2, seen.charts[2]["series"].size() - 1)["heights"][0];
  EXPECT_GT(seen.height(2, 0), threshold);
  EXPECT_LT(seen.height(2, 1), threshold);
  const Json expert = folder.run("forecheck audit rain.csv --json").json().at("forecasters").at(0);
  EXPECT_THAT(
      seen.tips(8, 0),
      ElementsAre(fmt::format(
          "expert\nknows something\nMiscalibration (MCB): {:.4g}\nDiscrimination (DSC): {:.4g}",
          expert["scores"]["mcb"].get<double>(), expert["scores"]["dsc"].get<double>())));
  const Json shares = browser.evaluate(
      "[...document.querySelector('.area .bars').querySelectorAll('title')].reduce("
      "(sum, tip) => sum + parseFloat(tip.textContent.split('Share: ')[1]), 0)");
  EXPECT_NEAR(shares, 100, 0.1) << "the histogram's shares";
}

TEST_F(InBrowser, AComparisonShowsItsPairsAndTheirIntervalsOverTime) {
  folder.add("three.csv", tournament(3, 400));
  const Seen seen = shown("compare three.csv --event time");
  EXPECT_THAT(seen.headline, HasSubstr("No winner is shown."));
  ASSERT_THAT(seen.y_axes(), ElementsAre("Pair", HasSubstr("Advantage"), HasSubstr("Advantage")));
  EXPECT_THAT(seen.text, testing::ContainsRegex("f0\t\t0\\.0+\t▲ 0\\.[0-9]+\n"));
  EXPECT_THAT(seen.text, testing::ContainsRegex("f1\t▼ -0\\.[0-9]+\t▼ -0\\.[0-9]+\t\n"));
  const Json pair =
      folder.run("forecheck compare three.csv --event time --json").json()["pairs"][0];
  EXPECT_THAT(seen.tips(2, 1).back(),
              HasSubstr(fmt::format(": {:.4g} to {:.4g}", pair["lower"].get<double>(),
                                    pair["upper"].get<double>())));
}

TEST_F(InBrowser, ASimulationShowsItsRates) {
  const Seen one = shown("simulate --check kuiper --nature 'iid(p=0.3)' --days 50 --trials 50");
  EXPECT_THAT(one.headline, HasSubstr("of simulated games"));
  EXPECT_THAT(one.y_axes(), ElementsAre("Measure"));
  const Seen pool = shown(
      "simulate --check kuiper --pool 'random_markov(count=40)' --forecaster base_rate --days 50 "
      "--trials 20 --distance 0.1");
  ASSERT_THAT(pool.y_axes(), ElementsAre("Measure", "Games passed"));
  EXPECT_EQ(pool.tips(1, 0).size(), 40U);
  const std::string worst = pool.tips(1, 0).front();
  EXPECT_THAT(pool.tips(0, 0).at(1), HasSubstr(worst.substr(worst.find("Games passed: "))))
      << "the worst nature comes first";
}

TEST_F(InBrowser, AnAttackShowsItsRatesByNatureAndByRound) {
  const Seen won = shown(
      "attack --check spiegelhalter --pool 'random_markov(count=6)' --days 60 --trials 200 "
      "--also-on 'random_markov(count=20, seed=5)'");
  EXPECT_THAT(won.headline, HasSubstr("is gameable"));
  EXPECT_THAT(won.y_axes(), ElementsAre("Nature", "Games passed", "Games passed"));
  const Seen lost = shown("attack --check 'biased(alpha=1, beta=0.5)' --pool sequences --days 8");
  EXPECT_THAT(lost.headline, HasSubstr("resisted this attack"));
  EXPECT_THAT(lost.text, HasSubstr("proves nothing about other attacks"));
}

TEST_F(InBrowser, NamesStayText) {
  const std::string name = "</script><b>x";
  const std::string other = "'><img src=a>{{kind}}&amp;<!--";
  folder.add("<b>.csv",
             tournament(3, 60, 2, name) + fmt::format("0,{0}g0,{1},0.5,\n", name, other));
  for (const std::string command : {"audit", "compare"}) {
    const Seen seen = shown(command + " '<b>.csv' --by region --event time");
    EXPECT_THAT(seen.text, AllOf(HasSubstr(name + "0"), HasSubstr(name + "g1"), HasSubstr(other)));
    EXPECT_THAT(seen.charts.dump(), HasSubstr(name));
  }
  ASSERT_EQ(folder.run("mkdir '<' && echo 'iid(p=0.3)' > '</script><b>x'").status, 0);
  for (const std::string command : {"simulate", "attack"}) {
    EXPECT_THAT(shown(command + " --check ks --days 40 --trials 20 --pool './</script><b>x'").text,
                HasSubstr("pool ./" + name));
  }
}

TEST_F(InBrowser, TinyAndDegenerateRecordsAreDrawn) {
  folder.add("one.csv", "prob,outcome\n1,1\n");
  EXPECT_EQ(shown("audit one.csv").headline, "Skill is not shown for prob.");
  folder.add("three.csv", "a,b,none,outcome\n0,0.001,,1\n0,0.002,,0\n0,0.001,,0\n");
  EXPECT_THAT(shown("audit three.csv --forecast a,b,none").text, HasSubstr("It has no row"));
  EXPECT_THAT(shown("compare three.csv --forecast a,b,none").text, HasSubstr("n/a"));
  EXPECT_THAT(shown("audit rain.csv --unordered").text, HasSubstr("How strong is the evidence?"));
}

TEST_F(InBrowser, EachCategoryHasItsCurve) {
  folder.add("abc.csv", "a,b,c,outcome\n.5,.3,.2,A\n.2,.2,.6,C\n.1,.7,.2,B\n.4,.4,.2,C\n");
  EXPECT_THAT(shown("audit abc.csv --categories A=a,B=b,C=c").y_axes(),
              ElementsAre(kEvidence, kEvidence, kReliability, kReliability, kReliability));
}

TEST_F(InBrowser, AWithheldVerdictIsAllThatItSays) {
  RandomStream coins(kSeed, Purpose::kSource);
  std::vector<int> outcomes(60);
  for (int& outcome : outcomes) outcome = coins.uniform() < 0.5 ? 1 : 0;
  std::string table = "time,race,a,b,outcome\n";
  for (std::size_t row = 0; row < 1800; ++row) {
    table += fmt::format("{},r{},{:.4f},{:.4f},{}\n", row / 60, row % 60, coins.uniform(),
                         coins.uniform(), outcomes[row % 60]);
  }
  folder.add("races.csv", table);
  for (const std::string command : {"audit", "compare"}) {
    const Seen seen = shown(command + " races.csv --forecast a,b");
    EXPECT_EQ(seen.headline, "No verdict.");
    EXPECT_THAT(seen.text,
                AllOf(HasSubstr("--event"), Not(HasSubstr("shown")), Not(HasSubstr("▲"))));
  }
}

TEST_F(InBrowser, HundredsOfForecastersSayWhatIsLeftOut) {
  folder.add("many.csv", tournament(210, 40));
  EXPECT_THAT(shown("audit many.csv --event time").text,
              AllOf(HasSubstr("12 are shown in detail"), HasSubstr("first 200 of 210")));
}

TEST_F(InBrowser, FiveHundredEntrantsStayReadable) {
  folder.add("many.csv", tournament(500, 30) + "30,fg0,f0,0.5,1\n");
  const Seen seen = shown("compare many.csv --event time --decoys");
  EXPECT_THAT(seen.text, AllOf(HasSubstr("30 of the 500"), HasSubstr("How sure are the ranks?")));
  const std::size_t whole = seen.text.find("The whole ranking");
  EXPECT_LT(seen.text.find("Which rule to use"), whole);
  EXPECT_THAT(seen.text.substr(whole), HasSubstr("\n500\t"));
  EXPECT_LT(std::ranges::count(seen.text.substr(0, whole), '\n'), 400);
}

TEST_F(InBrowser, ABacktestShowsItsLightsAndRates) {
  const std::string loans = FORECHECK_SOURCE_DIR "/examples/loans.csv";
  const Seen seen = shown("backtest " + loans + " --grade grade --cohort year");
  EXPECT_EQ(seen.headline, "pd: 3 red and 2 amber, of 25 cells.");
  EXPECT_THAT(seen.text, HasSubstr("2023\t○ green\t■ RED\t■ RED\t■ RED\t○ green"));
  ASSERT_THAT(seen.y_axes(), ElementsAre("grade", "cohort"));
  EXPECT_THAT(seen.tips(0, 1).front(), HasSubstr("0.4%"));
  EXPECT_THAT(shown("audit " + loans + " --unordered --scan channel").text,
              HasSubstr("channel = broker\t1,176"));
}

class RealRecordReports : public WithRealRecords {};

TEST_F(RealRecordReports, SayWhatTheRecordsShow) {
  Browser browser;
  const auto headline = [&](const char* command, const char* rest) {
    return see(browser, Folder(), fmt::format("forecheck {} {}/{}", command, kRealRecords, rest))
        .headline;
  };
  EXPECT_EQ(
      headline("audit", "niamey_rain_2016.csv --forecast Logistic,EMOS,ENS,EPC --outcome obs"),
      "Logistic knows something.\nSkill is not shown for EMOS, ENS and EPC.\nENS is "
      "miscalibrated.");
  EXPECT_EQ(headline("compare",
                     "mlb_2010_2019.csv --forecast fivethirtyeight,vegas --outcome y --file-order"),
            "vegas beats fivethirtyeight.");
}

TEST(HtmlFlag, LeavesStandardOutputAndTheExitStatusAsTheyWere) {
  const Folder folder;
  for (const std::string command :
       {"audit rain.csv --require knowledge", "audit rain.csv --json",
        "audit rain.csv --json --curves", "compare rain.csv --json",
        "simulate --check ks --nature 'iid(p=0.3)' --days 30 --trials 9",
        "attack --check ks --pool sequences --days 4"}) {
    const ProgramRun plain = folder.run("rm -f report.html; forecheck " + command);
    const ProgramRun reported = folder.run("forecheck " + command + " --html report.html");
    EXPECT_THAT(plain.out, Not(IsEmpty())) << plain.err;
    EXPECT_EQ(reported.out, plain.out) << command;
    EXPECT_EQ(reported.status, plain.status) << command;
    EXPECT_THAT(file_contents(folder.path("report.html")), HasSubstr(R"(role="img")"));
  }
}

TEST(HtmlFlag, RefusesABadPathBeforeReadingAnythingAndOverwritesNoInput) {
  const Folder folder;
  const std::string example = folder.sha256sum("rain.csv");
  std::filesystem::create_symlink("rain.csv", folder.path("link.html"));
  for (const std::string job :
       {"audit absent.csv", "compare absent.csv", "simulate --check absent --nature absent",
        "attack --check absent"}) {
    for (const char* path : {"rain.csv", "link.html", "nowhere/report.html", ".", "-"}) {
      const ProgramRun done = folder.run("forecheck " + job + " --html " + path);
      EXPECT_EQ(done.status, 2);
      EXPECT_THAT(done.err, HasSubstr("cannot write the report")) << job << " " << path;
    }
  }
  EXPECT_EQ(folder.sha256sum("rain.csv"), example);
  EXPECT_THAT(folder.run("forecheck attack --check ks --out both --html ./both").err,
              HasSubstr("name the same file"));
}

TEST(HtmlFlag, KeepsAnEarlierReportUnlessItCanWriteAWholeNewOne) {
  const Folder folder;
  const std::string earlier = folder.report("forecheck audit rain.csv");
  EXPECT_EQ(folder.run("forecheck compare absent.csv --html report.html").status, 2);
  const ProgramRun cut_short =
      folder.run("trap '' XFSZ; ulimit -f 10; forecheck compare rain.csv --html report.html");
  EXPECT_EQ(cut_short.status, 2);
  EXPECT_THAT(cut_short.err, HasSubstr("cannot write the report"));
  EXPECT_EQ(folder.run("ls").out, "rain.csv\nreport.html\n");
  EXPECT_TRUE(file_contents(folder.path("report.html")) == earlier);
  EXPECT_THAT(folder.report("forecheck compare rain.csv"), HasSubstr("Comparison"));
}

TEST(HtmlFlag, RecordsTheChecksumOfEveryInput) {
  const Folder folder;
  folder.add("long.csv", tournament(2, 100'000));  // Longer than what is read ahead at the start.
  EXPECT_THAT(folder.report("cat long.csv | forecheck compare - --event time"),
              HasSubstr("standard input<br>SHA-256: <code>" + folder.sha256sum("long.csv")));
  EXPECT_THAT(folder.report("gzip -k rain.csv && forecheck audit rain.csv.gz"),
              HasSubstr("once unzipped: <code>" + folder.sha256sum("rain.csv")));

  folder.add("a.csv", "\xef\xbb\xbfid,prob\r\n1,0.2\r\n2,0.7\r\n");
  folder.add("b.csv", "id,prob\n1,0.4\n2,0.6");
  folder.add("truth.csv", "id,outcome\n1,0\n2,1\n");
  const std::string joined =
      folder.report("forecheck audit a.csv b.csv --truth truth.csv --event id");
  for (const std::string name : {"a.csv", "b.csv", "truth.csv"}) {
    EXPECT_THAT(joined, HasSubstr(name + "<br>SHA-256: <code>" + folder.sha256sum(name)));
  }

  folder.add("pool.txt", "iid(p=0.2)\niid(p=0.6)\n");
  const std::string game = " --check ks --pool pool.txt --days 30 --trials 10";
  EXPECT_THAT(folder.report("forecheck attack --out c.json" + game),
              HasSubstr(folder.sha256sum("pool.txt")));
  EXPECT_THAT(
      folder.report("forecheck simulate --forecaster 'cheater(file=c.json)'" + game),
      AllOf(HasSubstr(folder.sha256sum("pool.txt")), HasSubstr(folder.sha256sum("c.json"))));
}

TEST(HtmlFlag, StaysSmallWithManyGroupsAndLongNamesThatSwellWhenEscaped) {
  const Folder folder;
  const std::string swelling(200, '\'');
  folder.add("groups.csv", tournament(2, 3, 2'500, swelling));
  folder.add("fields.csv", tournament(60, 3, 8, swelling));
  folder.add("curves.csv", tournament(12, 3'000));
  for (const std::string command : {"forecheck audit ", "forecheck compare "}) {
    for (const char* file : {"groups.csv", "fields.csv", "curves.csv"}) {
      EXPECT_LT(folder.report(command + file + " --by region --event time").size(), kMostBytes)
          << command << file;
    }
  }
}

TEST(HtmlFlag, GivesTheSameBytesOnAnyNumberOfThreads) {
  const Folder folder;
  folder.add("four.csv", tournament(4, 500));
  const auto above_the_command = [&](const char* threads) {
    const std::string page =
        folder.report(std::string("forecheck audit four.csv --threads ") + threads);
    return page.substr(0, page.find("<footer>"));
  };
  EXPECT_TRUE(above_the_command("1") == above_the_command("2"));
}

}  // namespace
}  // namespace forecheck::reports
