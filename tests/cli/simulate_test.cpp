#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <string>
#include <utility>
#include <vector>

#include "support/processes.hpp"
#include "support/program.hpp"
#include "support/temp_file.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

using testing::HasSubstr;
using testing::Not;

ProgramRun simulate(const std::string& flags) { return run_shell("forecheck simulate " + flags); }

TEST(SimulateCommand, GivesAPassRateWithItsInterval) {
  // One day's Brier score is 0.09 if the event happens, and otherwise 0.49.
  const std::string flags = "--rule 'brier < 0.25' --nature 'iid(p=0.7)' --days 1 --trials 20000";
  const nlohmann::json json = simulate(flags + " --json").json();
  EXPECT_EQ(json["schema"], 1);
  EXPECT_EQ(json["trials"], 20'000);
  EXPECT_EQ(json["pass_rate"], json["passed"].get<double>() / 20'000);
  EXPECT_NEAR(json["pass_rate"], 0.7, rate_tolerance(0.7, 20'000));
  EXPECT_NEAR(json["upper"].get<double>() - json["lower"].get<double>(), 0.0127, 0.0003);
  EXPECT_TRUE(json.at("completeness").is_null() && json.at("strong_soundness").is_null());
  EXPECT_NE(simulate(flags + " --json --seed 1").json()["passed"], json["passed"]);
  EXPECT_THAT(unwrapped(simulate(flags).out),
              HasSubstr("A simulation speaks only of the forecasters and natures tried"));
}

TEST(SimulateCommand, MeasuresEachDefinitionOverAPool) {
  const std::string flags =
      "--rule 'brier < 0.1' --pool '[sequence(bits=1), sequence(bits=0)]' "
      "--forecaster 'constant(p=0.8)' --distance 0.1";
  const nlohmann::json json = simulate(flags + " --json").json();
  EXPECT_EQ(json["completeness"]["pass_rate"], 1);
  EXPECT_EQ(json["weak_soundness"]["pass_rate"], 0);
  EXPECT_EQ(json["weak_soundness"]["nature"], 1);
  EXPECT_EQ(json["soundness"]["share"], 0.5);
  EXPECT_EQ(json["reliable_sequences"]["share"], 0);
  EXPECT_EQ(json["strong_soundness"]["rate"], 1);
  EXPECT_EQ(json["natures"][1]["nature"], "sequence(bits=0, classes=2)");
  const std::string text = unwrapped(simulate(flags).out);
  EXPECT_THAT(text, HasSubstr("lowest pass rate was 0% [0%, 4.3%], on nature 2: sequence(bits=0)"));
  EXPECT_THAT(text,
              testing::ContainsRegex("On 1 of 2 natures [^i]*it passed more than 5% of its games"));
}

TEST(SimulateCommand, SaysWhenTheCheckWasUndefinedOrVacuousOrProgramsWereSkipped) {
  EXPECT_THAT(unwrapped(simulate("--check spiegelhalter --nature iid").out),
              HasSubstr("could not judge 1,000 games, counted here as failed. Every forecast is"));
  const ProgramRun vacuous = simulate("--check 'segment(k=5)' --nature iid --distance 0.5");
  EXPECT_THAT(vacuous.out, HasSubstr("vacuous in 1,000 games"));
  EXPECT_THAT(vacuous.err, HasSubstr("--segment-size"));
  EXPECT_THAT(simulate("--check ks --pool 'machines(count=4)'").out, HasSubstr("It skips 3"));
}

TEST(SimulateCommand, IsTheSameOnOneThreadAndTwo) {
  for (const char* flags :
       {"--check calibration --pool 'random_markov(count=6)' --forecaster defensive --distance 0.2 "
        "--trials 20 --replays 5",
        "--rule 'ece < 0.08' --pool 'public_states(count=3)' --forecaster foster_vohra",
        "--check 'lua(file=examples/halves_check.lua)' --nature "
        "'lua(file=examples/dry_spells.lua)' "
        "--trials 300 --forecaster 'lua(source=\"function forecast() return math.random() ^ 2 "
        "end\")'",
        "--check kuiper --nature 'iid(p=[0.2, 0.3, 0.5])' --days 50 --trials 600 "
        "--forecaster 'exec(command=\"python3 examples/laplace.py\")'"}) {
    const ProgramRun one = simulate(std::string(flags) + " --json --threads 1");
    ASSERT_EQ(one.status, 0) << one.err;
    EXPECT_GT(one.json()["passed"], 0) << flags;
    EXPECT_EQ(simulate(std::string(flags) + " --json --threads 2").out, one.out);
  }
}

TEST(SimulateCommand, RefusesBadUsageWithStatusTwo) {
  for (const auto& [flags, words] : std::vector<std::pair<std::string, std::string>>{
           {"--nature iid", "exactly one of --check and --rule"},
           {"--check ks --nature iid --pool sequences", "exactly one of --nature and --pool"},
           {"--check kss --nature iid", "The checks are knowledge"},
           {"--check ks --nature rain", "contrarian"},
           {"--check ks --nature contrarian", "has no true forecast"},
           {"--check ks --nature iid --days 0", "--days is 0"},
           {"--check ks --nature iid --distance 2", "--distance is 2"},
           {"--check ks --nature iid --epsilon 0.1", "figures of a --pool"},
           {"--check ks --nature iid --level 5", "the level is 5"},
           {"--check ks --pool sequences", "sequences(count=1000)"},
           {"--check ks --nature 'iid(p=[0, 0, 1])' --forecaster defensive", "two outcomes"},
           {"--check ks --nature iid --forecaster 'exec(command=false)'",
            "exited with status 1"}}) {
    const ProgramRun run = simulate(flags);
    EXPECT_EQ(run.status, 2) << flags;
    EXPECT_EQ(run.out, "");
    EXPECT_THAT(run.err, HasSubstr(words));
  }
}

TEST(SimulateCommand, LeavesNoProcessBehindWhenInterruptedOrKilled) {
  for (const std::string signal : {"INT", "KILL"}) {
    // The forecaster starts a sleeper. Once it has, the shell signals the forecheck that it
    // started.
    const TempFile script("stubborn.sh",
                          "trap '' INT TERM\nsleep 100 &\necho $! >new\nmv new pid\nwait\n");
    const ProgramRun run = run_shell(
        "env --default-signal=INT forecheck simulate --check ks --nature iid --trials 1 "
        "--forecaster 'exec(command=\"sh stubborn.sh\")' &\n"
        "for look in $(seq 1000); do [ -f pid ] && break; sleep 0.01; done\n"
        "kill -" +
            signal + " $!; wait $!; echo $?",
        script.folder());
    EXPECT_EQ(run.out, signal == "INT" ? "130\n" : "137\n");
    EXPECT_TRUE(ends_soon(script.folder() + "/pid")) << signal;
  }
}

TEST(ListCommand, ShowsParametersAndDefaults) {
  EXPECT_THAT(unwrapped(run_shell("forecheck list").out), HasSubstr("grid=10"));
  EXPECT_THAT(run_shell("forecheck list pools").out, Not(HasSubstr("foster_vohra")));
  EXPECT_THAT(run_shell("forecheck list figures").out, HasSubstr("baseline_skill"));
  EXPECT_THAT(run_shell("forecheck list cats").err, HasSubstr("The lists are checks"));
  const nlohmann::json markov = run_shell("forecheck list --json").json()["natures"][1];
  EXPECT_EQ(markov["example"], "markov(p=[0.2, 0.7])");
  EXPECT_EQ(markov["parameters"][0]["required"], true);
}

TEST(AuditRule, IsOneMoreCheckWithItsDecoysAndMayBeRequired) {
  const std::string audit = "forecheck audit examples/rain.csv --where forecaster=expert ";
  const ProgramRun met = run_shell(audit + "--rule 'ece < 0.2' --require rule --json");
  EXPECT_EQ(met.status, 0);
  const nlohmann::json check = met.json()["forecasters"][0]["checks"].back();
  EXPECT_EQ(check["name"], "rule");
  EXPECT_EQ(check["passed"], true);
  EXPECT_THAT(check["passed_without_knowledge"].dump(), HasSubstr("base_rate"));
  EXPECT_THAT(check["passed_without_knowledge"].dump(), Not(HasSubstr("majority")));
  EXPECT_EQ(run_shell(audit + "--rule 'ece < 0.001' --require rule").status, 1);
  EXPECT_EQ(run_shell(audit + "--rule 'baseline_skill > 0' --require rule").status, 1);
  EXPECT_THAT(run_shell(audit + "--require rule").err, HasSubstr("has no rule"));
  EXPECT_THAT(run_shell("forecheck audit absent.csv --rule 'ece <'").err, HasSubstr("the rule"));
}

TEST(AuditRule, SeesTheScoresThatTheJsonReports) {
  const std::string audit = "forecheck audit examples/rain.csv --where forecaster=expert --json ";
  const nlohmann::json scores = run_shell(audit).json()["forecasters"][0]["scores"];
  std::string rule = "true";
  for (const auto& [name, value] : scores.items()) {
    if (value.is_number()) rule += " and " + name + " == " + value.dump();
  }
  EXPECT_THAT(rule, HasSubstr("dsc"));
  const ProgramRun run = run_shell(audit + "--require rule --rule '" + rule + "'");
  EXPECT_EQ(run.status, 0) << run.err;
}

}  // namespace
}  // namespace forecheck
