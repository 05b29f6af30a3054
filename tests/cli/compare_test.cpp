#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>

#include "support/program.hpp"
#include "support/simulated.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using Json = nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

/// The truth, a noisy copy and a constant, as columns or as rows, in two regions.
std::string three_forecasters(std::size_t events, bool wide) {
  RandomStream coins(kSeed, Purpose::kSource);
  const OwnedRecord record = beta_record(coins, events);
  std::string table =
      wide ? "time,region,outcome,flat,noisy,sharp\n" : "time,region,outcome,forecaster,prob\n";
  for (std::size_t i = 0; i < events; ++i) {
    const double p = record.forecasts[i];
    table += fmt::format(
        fmt::runtime(wide ? "{0},0.5,{1},{2}\n" : "{0},flat,0.5\n{0},noisy,{1}\n{0},sharp,{2}\n"),
        fmt::format("{},r{},{}", i, i % 2, record.outcomes[i]),
        on_logit_scale(p, 1, 0.7 * draw_normal(coins)), p);
  }
  return table;
}

ProgramRun compare(const std::string& table, const std::string& flags) {
  const TempFile file("record.csv", table);
  return run_shell("forecheck compare record.csv " + flags, file.folder());
}

TEST(CompareCommand, WideAndLongFilesAgreeOnAnyNumberOfThreads) {
  const Json wide =
      compare(three_forecasters(40'000, true), "--forecast flat,noisy,sharp --json --threads 1")
          .json();
  const Json tall = compare(three_forecasters(40'000, false), "--json --threads 2").json();
  EXPECT_EQ(wide.at("pairs"), tall.at("pairs"));
  EXPECT_EQ(wide.at("ranking"), tall.at("ranking"));
  EXPECT_EQ(wide.at("ranking").at(0).at("name"), "sharp");
  EXPECT_EQ(wide.at("ranking").at(0).at("winner"), true);
  const Json& pair = wide.at("pairs").at(0);
  EXPECT_EQ(pair.at("first"), "flat");
  EXPECT_LT(pair.at("lower"), pair.at("advantage"));
  EXPECT_LT(pair.at("advantage"), pair.at("upper"));
  EXPECT_LT(pair.at("upper"), 0);
}

TEST(CompareCommand, SaysWhoWinsOrHowManyMoreRowsItWouldTake) {
  EXPECT_THAT(unwrapped(compare(three_forecasters(5000, false), "").out),
              AllOf(HasSubstr("sharp WINS"),
                    HasSubstr("sharp's Brier score was better than noisy's by 0.0")));
  EXPECT_THAT(unwrapped(run_shell("head -41 examples/rain.csv | forecheck compare -").out),
              AllOf(HasSubstr("cannot be told apart"), HasSubstr("more rows would settle it")));
}

TEST(CompareCommand, JudgesEachGroupApartUnderOneThreshold) {
  const Json pairs = compare(three_forecasters(60, false), "--by region --json").json().at("pairs");
  ASSERT_EQ(pairs.size(), 6U);
  EXPECT_EQ(pairs.at(5).at("group"), "r1");
  EXPECT_EQ(pairs.at(5).at("rows"), 30);
  EXPECT_NEAR(pairs.at(0).at("log_e_needed"), std::log(12 / 0.05), 1e-12);
}

TEST(CompareCommand, ACategoricalAdvantageIsInTheUnitsOfTheSummedBrierScore) {
  const std::string table = "a,b,c,x,y,z,outcome\n.2,.5,.3,.4,.4,.2,W\n.1,.1,.8,.3,.3,.4,L\n";
  for (const std::string flags : {"--categories one:W=a,D=b,L=c --categories two:W=x,D=y,L=z",
                                  "--categories one:W=a+b,L=c --categories two:W=x+y,L=z"}) {
    const Json result = compare(table, flags + " --json").json();
    const Json& ranking = result.at("ranking");
    EXPECT_NEAR(std::abs(result.at("pairs").at(0).at("advantage").get<double>()),
                ranking.at(1).at("brier").get<double>() - ranking.at(0).at("brier").get<double>(),
                1e-12);
    EXPECT_EQ(ranking.at(0).at("brier"), ranking.at(0).at("charged_brier"));
  }
}

TEST(CompareCommand, ExplainsForecastersWhoShareNothing) {
  const std::string table = "a,b,outcome\n0.2,,0\n,0.9,1\n0.4,,1\n,0.1,0\n";
  EXPECT_THAT(compare(table, "--forecast a,b").out, HasSubstr("no event in common"));
  EXPECT_EQ(compare(table, "--forecast a,b --json").json().at("pairs").at(0).at("lower"), nullptr);
  EXPECT_THAT(compare(table, "--forecast a").err, HasSubstr("needs two forecasters"));
  EXPECT_THAT(compare("forecaster,prob,outcome\na,0.2,0\nb,0.9,1\n", "").err, HasSubstr("--event"));
}

TEST(CompareCommand, GoesByThePlainMeanWhenRoundsDifferInSize) {
  std::string table = "time,a,b,outcome\n";
  for (int time = 0; time < 900; ++time) {
    const int outcome = time % 2;
    const double sure = 0.1 + 0.8 * outcome;
    for (int row = 0; row < (time % 3 == 0 ? 10 : 1); ++row) {
      table += time % 3 == 0 ? fmt::format("{},0.5,{},{}\n", time, sure, outcome)
                             : fmt::format("{},{},0.5,{}\n", time, sure, outcome);
    }
  }
  EXPECT_THAT(
      unwrapped(compare(table, "--forecast a,b").out),
      AllOf(HasSubstr("b BEATS a"), HasSubstr("900 rounds (3,600 rows)"), HasSubstr("by 0.160")));
  EXPECT_THAT(unwrapped(compare(table, "--forecast a,b --independent").out),
              AllOf(HasSubstr("b BEATS a"), HasSubstr("events are independent")));
}

TEST(CompareCommand, WithholdsVerdictsWhenEventsRepeatUnnamed) {
  std::string table = "race,a,b,outcome\n";
  for (int row = 0; row < 3000; ++row) {
    const int outcome = row % 30 % 2;
    table += fmt::format("race{},{},0.5,{}\n", row % 30, 0.3 + 0.4 * outcome, outcome);
  }
  EXPECT_THAT(compare(table, "--forecast a,b").out, HasSubstr("NO VERDICT"));
  const Json pair = compare(table, "--forecast a,b --json").json().at("pairs").at(0);
  EXPECT_EQ(pair.at("lower"), nullptr);
  EXPECT_NEAR(pair.at("advantage"), 0.16, 1e-12);
}

TEST(PlanCommand, AnswersEachKindOfStudy) {
  const auto rows = [](const std::string& flags) {
    return run_shell("forecheck plan --json " + flags).json().at("rows");
  };
  EXPECT_EQ(rows("--check 'biased(alpha=0.1, beta=0.1)'"), 1'497'867);
  EXPECT_EQ(rows("--check 'biased(alpha=0.1, beta=0.1)' --level 0.01"), 2'302'586);
  EXPECT_EQ(rows("--base-rate 0.5 --skill 0.04"), 486);
  EXPECT_EQ(rows("--check knowledge --base-rate 0.5 --gain 0.01"), 486);
  EXPECT_EQ(rows("--advantage 0.0049 --sd 0.068"), 3164);
  EXPECT_THAT(unwrapped(run_shell("forecheck plan --check 'segment(k=10)' --distance 0.1").out),
              HasSubstr("cannot certify that with any number"));
}

TEST(PlanCommand, RefusesAStudyThatIsIncompleteMixedOrImpossible) {
  for (const char* flags :
       {"", "--base-rate 0.3", "--advantage 0.01", "--check biased", "--check kuiper",
        "--distance 0.1", "--base-rate 0.3 --gain 0.01 --sd 0.1", "--base-rate 0.3 --gain 0.3",
        "--base-rate 0 --skill 0.1", "--base-rate 0.3 --gain 0.01 --power 1",
        "--check 'biased(alpha=1, beta=0.1)' --lead 2"}) {
    EXPECT_EQ(run_shell(std::string("forecheck plan ") + flags).status, 2) << flags;
  }
}

TEST(AuditCommand, SaysHowManyMoreRowsOnlyWhereThereIsAnEdge) {
  const TempFile file("record.csv", three_forecasters(40, true));
  const Json all =
      run_shell("forecheck audit record.csv --forecast sharp --constant 0.01 --level 1e-6 --json",
                file.folder())
          .json()
          .at("forecasters");
  EXPECT_GT(all.at(0).at("knowledge").at("more_rows"), 0);
  EXPECT_EQ(all.at(1).at("knowledge").at("more_rows"), nullptr);
}

}  // namespace
}  // namespace forecheck
