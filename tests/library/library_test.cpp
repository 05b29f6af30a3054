#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <cmath>
#include <stdexcept>
#include <string>
#include <vector>

#include "forecheck/library/forecheck.hpp"
#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

constexpr const char* kExample = FORECHECK_SOURCE_DIR "/examples/rain.csv";

TEST(Library, SaysWhatTheCommandSays) {
  const AuditReport report =
      audit(kExample, {.independent = true}, {.require = {"knowledge", "calibration"}});
  const std::string command = std::string("forecheck audit --require knowledge --require ") +
                              "calibration --independent " + kExample;
  // Further on, it names options, which C++ spells in its own way.
  EXPECT_THAT(run_shell(command).out, testing::StartsWith(report.text.substr(0, 500)));
  EXPECT_EQ(report.json, run_shell(command + " --json").out);
  EXPECT_EQ(report.forecasters.at(0).knowledge_shown, true);
  EXPECT_EQ(report.forecasters.at(1).knowledge_shown, false);
  EXPECT_EQ(report.unmet.size(), 1U);
}

TEST(Library, ArraysFollowTheRulesOfAFile) {
  const std::vector<std::uint8_t> outcomes = {1, 0, 1};
  const auto scored = [&](const std::vector<double>& forecasts) {
    return score(Arrays{{"forecast", forecasts}, {"outcome", outcomes}}).forecasters.at(0);
  };
  const Assessment ours = scored({0.5, 0.5, std::stod("nan")});
  EXPECT_EQ(ours.rows, 2U);
  EXPECT_EQ(ours.scores.at("brier"), 0.25);
  EXPECT_THROW(scored({0.5, 70.0, 0.1}), std::invalid_argument);
  EXPECT_THROW(scored({0.5}), std::invalid_argument);
}

TEST(Library, TakesAMatrixOfMembersOrQuantiles) {
  const std::vector<double> outcomes = {1, 5};
  const std::vector<double> matrix = {0, 2, 1, 3};
  const Arrays arrays = {{"y", outcomes}, {"runs", matrix, 2}};
  EXPECT_EQ(score(arrays, {.members = {"runs"}}).forecasters.at(0).scores.at("crps"), 1.5);
  const Assessment quantiles =
      score(arrays, {.forecast = {"runs"}, .levels = "0.25,0.75"}).forecasters.at(0);
  EXPECT_EQ(quantiles.scores.at("pinball"), 0.75);
  EXPECT_EQ(quantiles.scores.at("coverage/0.5"), 0.5);
  EXPECT_THROW(
      static_cast<void>(score(Arrays{{"y", outcomes}, {"runs", matrix, 3}}, {.members = {"runs"}})),
      std::invalid_argument);
}

TEST(Library, BacktestsAndReplaysAsTheCommandsDo) {
  const std::vector<double> pds = {0.1, 0.1, 0.1, 0.1, 0.5, 0.5};
  const std::vector<double> defaults = {1, 1, 1, 0, 0, 1};
  const BacktestReport graded = backtest(Arrays{{"forecast", pds}, {"outcome", defaults}});
  ASSERT_EQ(graded.cells.size(), 2U);
  EXPECT_EQ(graded.cells[0].observed, 3U);
  EXPECT_NEAR(graded.cells[0].binomial_p, 4 * 0.001 * 0.9 + 0.0001, 1e-12);
  EXPECT_EQ(graded.cells[1].light, "green");

  const std::string cheater = FORECHECK_SOURCE_DIR "/tests/fixtures/cheater_v2.json";
  const ReplayReport replayed = replay(kExample, {}, {.cheater = cheater});
  EXPECT_EQ(replayed.json, run_shell("forecheck replay --json " + cheater + " " + kExample).out);
  EXPECT_EQ(replayed.forecasts.at(0), 0.456);
}

TEST(Library, TypedJobsSayWhatTheCommandsSay) {
  const auto json_of = [](const std::string& command) {
    return run_shell("forecheck " + command + " --json").out;
  };
  const std::string file = kExample;
  EXPECT_EQ(score(file, {.baseline = "almanac"}).json, json_of("score --baseline almanac " + file));
  const AuditReport audited = audit(file, {.lead = 2}, {.level = 0.01, .rule = "brier < 2"});
  EXPECT_EQ(audited.json, json_of("audit --lead 2 --level 0.01 --rule 'brier < 2' " + file));
  EXPECT_TRUE(audited.forecasters.at(0).passed.at("rule"));

  const CompareReport compared = compare(std::vector{file}, {}, {.level = 0.1});
  EXPECT_EQ(compared.json, json_of("compare --level 0.1 " + file));
  const ComparedPair& pair = compared.pairs.at(0);
  EXPECT_EQ(pair.advantage,
            nlohmann::json::parse(compared.json)["pairs"][0]["advantage"].get<double>());
  EXPECT_LT(pair.lower, pair.upper);

  EXPECT_EQ(simulate({.check = "ks", .nature = "iid(p=0.3)", .days = 20}).json,
            json_of("simulate --check ks --nature 'iid(p=0.3)' --days 20"));
  EXPECT_EQ(attack({.check = "ks", .pool = "iid(p=0.3)", .days = 20, .trials = 20}).json,
            json_of("attack --check ks --pool 'iid(p=0.3)' --days 20 --trials 20"));
}

TEST(Library, MessagesSpellOptionsAsTheCallerDid) {
  const auto says = [](const char* words) {
    return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(words));
  };
  EXPECT_THAT([] { return audit(kExample, {.allow = {"all"}}); }, says(".allow was given"));
  EXPECT_THAT([] { return audit(kExample, {.file_order = true, .unordered = true}); },
              says(".unordered = true"));
}

TEST(Library, ArraysOfEveryTypeAreReadAsAFileIs) {
  const std::vector<float> chance = {0.25F, 0.5F, 0.0F, 0.75F};
  const std::vector<std::int32_t> won = {0, 1, 1, 1};
  const std::vector<std::int64_t> day = {4, 3, 2, 1};
  const std::vector<std::string> region = {"north", "süd", "süd", "north"};
  const TempFile file("same.csv",
                      "p,won,day,region\n0.25,0,4,north\n0.5,1,3,süd\n0,1,2,süd\n0.75,1,1,north\n");
  const RecordOptions columns = {
      .forecast = {"p"}, .outcome = "won", .time = "day", .by = "region"};
  const Arrays arrays = {{"p", chance}, {"won", won}, {"day", day}, {"region", region}};
  const std::vector<Assessment> ours = score(arrays, columns).forecasters;
  const std::vector<Assessment> files = score(file.path(), columns).forecasters;
  ASSERT_EQ(ours.size(), 2U);
  for (std::size_t k = 0; k < ours.size(); ++k) {
    EXPECT_EQ(ours[k].group, files.at(k).group);
    EXPECT_EQ(ours[k].scores, files.at(k).scores);
    EXPECT_EQ(std::isinf(ours[k].scores.at("log")), ours[k].group == "süd");
  }
}

TEST(Library, AFunctionJudgesAmounts) {
  const auto seldom_missed = [](const GameRecord& game) {
    int misses = 0;
    for (std::size_t day = 0; day < game.amounts.size(); ++day)
      misses += game.amounts[day] > game.forecasts[(day + 1) * game.width - 1] ? 1 : 0;
    return misses <= 5;
  };
  SimulateOptions game = {.nature = "noise", .days = 100, .levels = "0.5,0.95"};
  const double by_function = simulate(game, seldom_missed).pass_rate;
  game.rule = "miss_rate < 0.055";
  EXPECT_EQ(by_function, simulate(game).pass_rate);
  EXPECT_THAT(by_function, testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST(Library, AFunctionIsTheCheckThatItSpellsOut) {
  const auto close = [](const GameRecord& game) {
    double loss = 0;
    for (std::size_t day = 0; day < game.outcomes.size(); ++day) {
      loss += std::pow(game.forecasts[day] - game.outcomes[day], 2);
    }
    return loss / static_cast<double>(game.outcomes.size()) < 0.2137;
  };
  SimulateOptions game = {.nature = "iid(p=0.3)", .days = 30};
  const SimulateReport by_function = simulate(game, close);
  game.rule = "brier < 0.2137";
  EXPECT_EQ(by_function.pass_rate, simulate(game).pass_rate);
  EXPECT_THAT(by_function.pass_rate, testing::AllOf(testing::Gt(0), testing::Lt(1)));
  EXPECT_THROW(static_cast<void>(simulate(game, close)), std::invalid_argument);

  AttackOptions target = {.pool = "[iid(p=0.1), iid(p=0.9)]", .days = 30, .trials = 50};
  const AttackReport attacked = attack(target, close);
  target.rule = game.rule;
  EXPECT_EQ(attacked.cheater, attack(target).cheater);
  EXPECT_EQ(attacked.attacker, attack(target).attacker);
  EXPECT_GE(attacked.attacker_rate, attacked.cheater);
}

TEST(Library, AFunctionsCoinsFollowTheSeedOnAnyThreads) {
  const auto toss = [](const GameRecord& game) { return game.coin() < 0.5; };
  const SimulateOptions game = {.nature = "iid(p=0.3)", .days = 5};
  const SimulateReport alone = simulate(game, toss, {.threads = 1});
  EXPECT_EQ(alone.json, simulate(game, toss, {.threads = 2}).json);
  EXPECT_THAT(alone.pass_rate, testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST(Library, AJobStopsWhenAskedOrWhenItsCheckThrows) {
  const SimulateOptions game = {.nature = "iid(p=0.3)", .trials = 100'000'000};
  const auto faulty = [](const GameRecord&) -> bool { throw std::domain_error("mine"); };
  EXPECT_THROW(static_cast<void>(simulate(game, faulty)), std::domain_error);
  std::atomic<bool> has_played = false;
  const auto play = [&](const GameRecord&) { return has_played = true; };
  const Execution until_played = {.should_stop = [&] { return has_played.load(); }};
  EXPECT_THROW(static_cast<void>(simulate(game, play, until_played)), std::runtime_error);
}

TEST(Library, AnAuditPutsForecastersAndDecoysToAFunction) {
  const auto close = [](const GameRecord& record) {
    double loss = 0;
    for (std::size_t row = 0; row < record.outcomes.size(); ++row) {
      loss += std::pow(record.forecasts[row] - record.outcomes[row], 2);
    }
    return loss / static_cast<double>(record.outcomes.size()) < 0.2137;
  };
  const AuditReport by_function = audit(kExample, {}, {.require = {"rule"}}, close);
  EXPECT_EQ(by_function.json,
            audit(kExample, {}, {.require = {"rule"}, .rule = "brier < 0.2137"}).json);
  EXPECT_EQ(by_function.unmet.size(), 1U);

  const auto anyone = [](const GameRecord&) { return true; };
  const auto checks =
      nlohmann::json::parse(audit(kExample, {}, {}, anyone).json)["forecasters"][0]["checks"];
  EXPECT_THAT(checks.back()["passed_without_knowledge"].dump(), testing::HasSubstr("base_rate"));
  EXPECT_THROW(static_cast<void>(audit(kExample, {}, {.rule = "ece < 1"}, anyone)),
               std::invalid_argument);
}

}  // namespace
}  // namespace forecheck
