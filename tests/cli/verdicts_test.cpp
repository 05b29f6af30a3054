#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <cmath>
#include <functional>
#include <string>

#include "support/program.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

// What the command says on simulated records with seasons, stations, cohorts and markets.
namespace forecheck {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Simulated {
 public:
  /// row(coins, day, place) gives the cells after "date,place".
  Simulated(const std::string& header, int steps, int places, int days_a_step,
            const std::function<std::string(RandomStream&, int, int)>& row)
      : file_("record.csv", table_of(header, steps, places, days_a_step, row)) {}

  [[nodiscard]] ProgramRun run(const std::string& command) const {
    return run_shell("forecheck " + command + " record.csv", file_.folder());
  }
  [[nodiscard]] std::string says(const std::string& command) const {
    const ProgramRun done = run(command);
    return unwrapped(done.out + done.err);
  }
  [[nodiscard]] nlohmann::json first(const std::string& flags = "") const {
    return run("audit --json " + flags).json().at("forecasters").at(0);
  }

 private:
  static std::string table_of(const std::string& header, int steps, int places, int days_a_step,
                              const std::function<std::string(RandomStream&, int, int)>& row) {
    using namespace std::chrono;
    RandomStream coins(kSeed, Purpose::kSource);
    std::string table = "date,place," + header + "\n";
    for (int step = 0; step < steps; ++step) {
      const year_month_day date = sys_days(2020y / 1 / 1) + days(step * days_a_step);
      for (int place = 0; place < places; ++place) {
        table += fmt::format("{}-{:02}-{:02},p{},{}\n", int(date.year()), unsigned(date.month()),
                             unsigned(date.day()), place, row(coins, step, place));
      }
    }
    return table;
  }

  TempFile file_;
};

std::string said_and_drawn(RandomStream& coins, double said, double truth) {
  return fmt::format("{:.5f},{}", said, draw_event(coins, truth));
}

double with_signal(RandomStream& coins, double p, double signal = 1) {
  return on_logit_scale(p, 1, signal * draw_normal(coins));
}

TEST(Verdicts, NameTheSeasonAndItsDecoy) {
  const Simulated almanac("prob,outcome", 1461, 1, 1, [](RandomStream& coins, int day, int) {
    const double p = 0.4 + 0.3 * std::sin(day / 58.13);
    return said_and_drawn(coins, p, p);
  });
  EXPECT_THAT(almanac.says("audit"),
              AllOf(HasSubstr("SKILFUL, BUT COPYABLE"), HasSubstr("mostly from the season")));
  EXPECT_EQ(almanac.first().at("knowledge").at("rival"), "season");
  EXPECT_THAT(almanac.first().at("checks").at(1).dump(), HasSubstr("climatology"));
}

TEST(Verdicts, WarnOfStationsUntilTheyAreNamed) {
  const Simulated rates("prob,outcome", 200, 4, 1, [](RandomStream& coins, int, int place) {
    return said_and_drawn(coins, 0.1 + 0.25 * place, 0.1 + 0.25 * place);
  });
  EXPECT_THAT(rates.says("audit --series @none"),
              AllOf(HasSubstr("KNOWS SOMETHING"), HasSubstr("--series COL")));
  for (const char* flags : {"", "--series place", "--time date --event date,place"}) {
    EXPECT_EQ(rates.first(flags).at("knowledge").at("shown"), false);
    EXPECT_EQ(rates.first(flags).at("knowledge").at("rival"), "series");
    EXPECT_THAT(rates.first(flags).at("checks").at(1).dump(), HasSubstr("series_rate"));
  }
}

TEST(Verdicts, AGivenColumnIsNoKnowledge) {
  const Simulated shop("holiday,prob,outcome", 700, 1, 1, [](RandomStream& coins, int, int) {
    const bool is_holiday = coins.uniform() < 0.3;
    return (is_holiday ? "yes," : "no,") +
           said_and_drawn(coins, is_holiday ? 0.8 : 0.2, is_holiday ? 0.8 : 0.2);
  });
  EXPECT_THAT(shop.says("audit"), AllOf(HasSubstr("KNOWS SOMETHING"), HasSubstr("--given")));
  for (const std::string flags :
       {"--given holiday", "--given holiday --unordered", "--given holiday --scan holiday"}) {
    const nlohmann::json knowledge = shop.first(flags).at("knowledge");
    EXPECT_EQ(knowledge.at("shown"), false) << flags;
    EXPECT_EQ(knowledge.at("rival"), "given");
    EXPECT_GT(knowledge.at("copied"), 0.999);
  }
  EXPECT_EQ(shop.run("audit --given outcome").status, 2);
}

TEST(Verdicts, OverlappingForecastsAreNotReadAsSeparate) {
  const auto said = [](const std::string& header, const char* row) {
    return unwrapped(run_shell(fmt::format("(echo {}; for i in $(seq 100); do echo {},0.4,$((i / 9 "
                                           "% 2)); done) | forecheck audit - 2>&1",
                                           header, row))
                         .out);
  };
  EXPECT_THAT(said("date,target_date,prob,outcome", "$i,$((i + 9))"),
              HasSubstr("up to 9 steps ahead"));
  EXPECT_THAT(said("date,horizon,prob,outcome", "$i,9"), HasSubstr("--lead"));
  EXPECT_THAT(said("date,horizon,prob,outcome", "$i,1"), HasSubstr("no skill shown"));
}

TEST(Verdicts, SayWhoAddsToAMarketAndWhoIsWorse) {
  const Simulated market(
      "market,private,noisy,outcome", 1500, 1, 1, [](RandomStream& coins, int, int) {
        const double price = with_signal(coins, 0.5);
        const double own = 0.7 * draw_normal(coins);
        const double noisy = with_signal(coins, price);
        return fmt::format("{:.5f},{:.5f},{}", price, on_logit_scale(0.5, 1, own),
                           said_and_drawn(coins, noisy, on_logit_scale(price, 1, own)));
      });
  EXPECT_THAT(market.says("audit --forecast private --baseline market"),
              AllOf(HasSubstr("KNOWS SOMETHING"), HasSubstr("the calendar and \"market\"")));
  EXPECT_THAT(market.says("audit --forecast noisy --baseline market"),
              HasSubstr("The baseline has the better score"));
}

TEST(Verdicts, EachAssumptionShowsKnowledgeInOneSeason) {
  const Simulated season("prob,outcome", 28, 50, 7, [](RandomStream& coins, int, int) {
    const double p = with_signal(coins, 0.4, 1.1);
    return said_and_drawn(coins, p, p);
  });
  for (const std::string flags : {"", "--final", "--cohort date", "--independent"}) {
    EXPECT_EQ(season.run("audit --require knowledge " + flags).status, 0) << flags;
  }
  EXPECT_THAT(season.says("audit --final"), HasSubstr("one look, approximate"));
  EXPECT_THAT(season.says("compare --forecast prob --constant 0.4"), HasSubstr("prob BEATS"));
  for (const std::string command : {"audit", "compare --forecast prob --constant 0.4"}) {
    EXPECT_THAT(season.says(command + " --lead 6"),
                HasSubstr("needs 30 weeks, since 6 are open at once, and there are 28"));
  }
}

TEST(Verdicts, NeitherAVacuousNorADoubtedPassMeetsARequirement) {
  const Simulated years("prob,outcome", 3, 1000, 365, [](RandomStream& coins, int, int) {
    return said_and_drawn(coins, 0.001, 0.001);
  });
  EXPECT_EQ(years.run("audit --require calibration").status, 1);
  EXPECT_THAT(years.says("audit"), HasSubstr("too little data to judge"));

  std::string row;
  const Simulated copies("prob,outcome", 200, 5, 1, [&](RandomStream& coins, int, int place) {
    const double p = with_signal(coins, 0.5, 1.5);
    return place == 0 ? row = said_and_drawn(coins, p, p) : row;
  });
  EXPECT_EQ(copies.run("audit --require knowledge").status, 0);
  EXPECT_EQ(copies.first("--independent").at("knowledge").at("shown"), true);
  EXPECT_EQ(copies.run("audit --require knowledge --independent").status, 1);
}

TEST(Verdicts, NoWinIsClaimedAgainstThePlainMean) {
  // One row on most days favours a. Every tenth day has many rows, which favour b.
  const Simulated uneven("a,b,outcome", 600, 40, 1,
                         [](RandomStream&, int day, int place) -> std::string {
                           if (day % 10 == 0) return "0.5,0.9,1";
                           return place == 0 ? "0.9,0.5,1" : "0.5,0.5,";
                         });
  const nlohmann::json pair = uneven.run("compare --forecast a,b --json").json().at("pairs").at(0);
  EXPECT_LT(pair.at("upper"), 0);
  EXPECT_EQ(pair.at("estimate"), pair.at("advantage"));
  EXPECT_EQ(pair.at("better"), "b");
}

std::string season_of_two(RandomStream& coins, int /*step*/, int /*place*/) {
  const double p = with_signal(coins, 0.4, 1.1);
  return "0.4," + said_and_drawn(coins, p, p);
}

TEST(Grades, EachMeetsTheRequirementsThatItShould) {
  const auto status = [](int weeks, const std::string& flags) {
    return Simulated("flat,sharp,outcome", weeks, 200, 7, season_of_two)
        .run("compare --forecast flat,sharp --require 'sharp>flat' " + flags)
        .status;
  };
  // Eight weeks put it ahead, 28 are enough for the firm test, and 300 for the bets.
  EXPECT_EQ(status(8, ""), 1);
  EXPECT_EQ(status(8, "--final"), 0);
  EXPECT_EQ(status(28, ""), 0);
  EXPECT_EQ(status(28, "--strict"), 1);
  EXPECT_EQ(status(300, "--strict"), 0);
  EXPECT_EQ(status(300, "--strict --final"), 2);
}

TEST(Grades, TheSecondIsTheHeadlineWithItsLimits) {
  const Simulated season("flat,sharp,outcome", 8, 200, 7, season_of_two);
  EXPECT_THAT(season.says("compare --forecast flat,sharp"),
              AllOf(HasSubstr("sharp is ahead of flat by the usual test (p"),
                    HasSubstr("a rare bad week could undo it, and it holds for one look")));
  const nlohmann::json pair =
      season.run("compare --json --forecast flat,sharp").json().at("pairs").at(0);
  EXPECT_EQ(pair.at("ahead"), "sharp");
  EXPECT_EQ(pair.at("better"), nullptr);
  EXPECT_LT(pair.at("upper"), 0);
}

TEST(Grades, APairThatWasNotTestedSaysSo) {
  const Simulated few("flat,sharp,outcome", 3, 200, 7, season_of_two);
  EXPECT_THAT(
      few.says("compare --forecast flat,sharp"),
      AllOf(HasSubstr("needs 5 weeks, and there are 3"), HasSubstr("too few rounds for a test")));
  EXPECT_EQ(few.run("compare --json --forecast flat,sharp").json().at("pairs").at(0).at("p_value"),
            nullptr);
}

TEST(Grades, AmountsAreWatchedOverTimeAndInSubgroups) {
  const Simulated shops("low,high,sales", 400, 6, 1, [](RandomStream& coins, int day, int place) {
    return fmt::format("-1.645,1.645,{}", draw_normal(coins) * (day >= 300 && place < 3 ? 3 : 1));
  });
  const std::string audit = "audit --outcome sales --quantiles 0.05=low,0.95=high --scan place ";
  EXPECT_THAT(shops.says(audit),
              AllOf(HasSubstr("NOT STABLE"), HasSubstr("went off around 2020-10-2"),
                    HasSubstr("FAILS IN"), HasSubstr("outside its 90% interval")));
  EXPECT_EQ(shops.run(audit + "--require stable").status, 1);
  EXPECT_EQ(
      shops.run(audit + "--require stable --require subgroups --where 'date<2020-10-01'").status,
      0);
}

}  // namespace
}  // namespace forecheck
