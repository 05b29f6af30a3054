// What every entry of the catalog has to do. A new row is tested here through its example.

#include <gtest/gtest.h>

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "forecheck/catalog/catalog.hpp"
#include "forecheck/forecasters/base_rate.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/forecasters/truth.hpp"
#include "forecheck/game/play.hpp"
#include "support/refusal.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kDays = 60;
constexpr std::uint64_t kSeed = 2013;

class Conformance : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::current_path(FORECHECK_SOURCE_DIR); }
  void TearDown() override { std::filesystem::current_path(before_); }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
};

std::vector<std::string> examples_of(std::string_view kind, std::vector<std::string> more = {}) {
  const std::size_t given = more.size();
  for (const CatalogSection& section : list_catalog()) {
    if (section.kind != kind) continue;
    for (const CatalogEntry& entry : section.entries) {
      more.emplace_back(entry.example.empty() ? entry.name : entry.example);
      if (entry.name == "cheater") more.back() = "cheater(file=tests/fixtures/cheater_v1.json)";
    }
  }
  EXPECT_GT(more.size(), given) << kind;
  return more;
}

std::vector<std::string> nature_examples() {
  return examples_of(
      "natures",
      {"iid(p=[0.2, 0.3, 0.5])", "markov(p=[[0.1, 0.2, 0.7], [0.5, 0.5, 0], [0.3, 0.3, 0.4]])",
       "periodic(p=[[1, 0, 0], [0.2, 0.2, 0.6]])", "sequence(bits=0312, classes=4)",
       "segments(k=7, xor=true)", "seasonal(period=20, phase=0.25, persistence=0.4)",
       "mixture(of=[iid(p=[0.2, 0.3, 0.5]), iid(p=[0.6, 0.2, 0.2])], weights=[0.9, 0.1])",
       "public_state(bits=64)",
       "lua(source='function forecast() return {0.5, 0, 0.5} end', classes=3)"});
}

void expect_distributions(const OwnedRecord& game) {
  const Record record = game.view();
  for (std::size_t row = 0; row < record.rows(); ++row) {
    double sum = 0;
    for (std::size_t k = 0; k < record.kind.classes; ++k) {
      ASSERT_GE(probability_of(record.forecast(row), k), 0);
      sum += probability_of(record.forecast(row), k);
    }
    ASSERT_NEAR(sum, 1, 1e-9);
    ASSERT_LT(record.outcomes[row], record.kind.classes);
  }
}

OwnedRecord honest_game(const PoolMember& nature, std::uint64_t trial, std::size_t days = kDays) {
  Truth truth(nature.make());
  return play(*nature.make(), truth, days, kSeed, trial);
}

TEST_F(Conformance, EveryEntryIsDescribedOnceWithAnExampleIfItNeedsOne) {
  for (const CatalogSection& section : list_catalog()) {
    std::set<std::string_view> names;
    for (const CatalogEntry& entry : section.entries) {
      EXPECT_TRUE(names.insert(entry.name).second) << entry.name;
      EXPECT_FALSE(entry.help.empty()) << entry.name;
      for (const CatalogParameter& parameter : entry.parameters) {
        EXPECT_FALSE(parameter.help.empty()) << entry.name;
        EXPECT_TRUE(parameter.fallback != kRequired || entry.example.starts_with(entry.name));
      }
    }
  }
}

TEST_F(Conformance, ANatureGivesDistributionsAndForgetsEarlierGames) {
  for (const std::string& spec : nature_examples()) {
    SCOPED_TRACE(spec);
    const PoolMember nature = make_nature(spec);
    const auto used = nature.make();
    Truth used_truth(nature.make());
    std::ignore = play(*used, used_truth, kDays + 5, kSeed, 1);
    const OwnedRecord again = play(*used, used_truth, kDays, kSeed, 0);
    const OwnedRecord fresh = honest_game(nature, 0);
    expect_distributions(fresh);
    EXPECT_EQ(again.forecasts, fresh.forecasts);
    EXPECT_EQ(again.outcomes, fresh.outcomes);
  }
}

TEST_F(Conformance, ANaturesOutcomesFollowItsTrueForecasts) {
  constexpr std::size_t kGames = 200;
  for (const std::string& spec : nature_examples()) {
    const PoolMember nature = make_nature(spec);
    double surplus = 0;  // A martingale whose steps have range 1.
    for (std::size_t trial = 0; trial < kGames; ++trial) {
      const OwnedRecord game = honest_game(nature, trial);
      for (std::size_t day = 0; day < kDays; ++day) {
        surplus += (game.outcomes[day] == 0 ? 1 : 0) - probability_of(game.view().forecast(day), 0);
      }
    }
    EXPECT_NEAR(surplus / (kGames * kDays), 0, mean_tolerance(kGames * kDays)) << spec;
  }
}

TEST_F(Conformance, ANatureWrittenOutInFullIsTheSameAwayFromItsFiles) {
  for (const std::string& spec : nature_examples()) {
    std::filesystem::current_path(FORECHECK_SOURCE_DIR);
    const PoolMember nature = make_nature(spec);
    std::filesystem::current_path("/");
    const PoolMember reread = make_nature(nature.spec);
    EXPECT_EQ(reread.spec, nature.spec);
    EXPECT_EQ(reread.state_bits, nature.state_bits);
    EXPECT_EQ(honest_game(reread, 0).forecasts, honest_game(nature, 0).forecasts) << spec;
  }
}

TEST_F(Conformance, ASourceRepeatsItselfOnTheSameCoins) {
  for (const std::string& spec : examples_of("sources")) {
    const auto source = make_source(spec).other();
    BaseRate forecaster;
    const OwnedRecord first = play(*source, forecaster, kDays, kSeed, 0);
    std::ignore = play(*source, forecaster, kDays, kSeed, 1);
    EXPECT_EQ(play(*source, forecaster, kDays, kSeed, 0).outcomes, first.outcomes) << spec;
    EXPECT_NE(refusal_of([&] { std::ignore = make_nature(spec); }).find("not a nature"),
              std::string::npos);
  }
}

TEST_F(Conformance, AForecasterGivesDistributionsAndDependsOnlyOnItsCoinsAndTheOutcomes) {
  const auto nature = make_nature("markov(p=[0.3, 0.8])").make();
  for (const std::string& spec : examples_of("forecasters")) {
    SCOPED_TRACE(spec);
    const ForecasterChoice choice = make_forecaster(spec);
    EXPECT_EQ(!choice.make, spec == "truth");
    if (!choice.make) continue;
    const OwnedRecord fresh = play(*nature, *choice.make(), kDays, kSeed, 0);
    expect_distributions(fresh);
    const auto used = choice.make();
    const std::vector<double> on_other_coins =
        stand_in(*used, fresh.view(), {kSeed, Purpose::kForecaster, 1});
    EXPECT_TRUE(choice.uses_coins || on_other_coins == fresh.forecasts);
    EXPECT_EQ(play(*nature, *used, kDays, kSeed, 0).forecasts, fresh.forecasts);
  }
}

TEST_F(Conformance, AForecasterHandlesThreeOutcomesOrRefusesThem) {
  const auto nature = make_nature("iid(p=[0.2, 0.3, 0.5])").make();
  std::set<std::string> able;
  for (const std::string& spec : examples_of("forecasters", {"constant(p=[0.1, 0.1, 0.8])"})) {
    const ForecasterChoice choice = make_forecaster(spec);
    if (!choice.make) continue;
    SCOPED_TRACE(spec);
    refusal_of([&] {
      expect_distributions(play(*nature, *choice.make(), kDays, kSeed, 0));
      able.insert(spec.substr(0, spec.find('(')));
    });
  }
  for (const char* name : {"constant", "majority", "base_rate", "persistence", "exec"}) {
    EXPECT_TRUE(able.contains(name)) << name;
  }
}

Verdict verdict_on(Check& check, const OwnedRecord& game) {
  Figures figures(game.view());
  RandomStream coins(kSeed, Purpose::kCheck);
  return check.judge(figures, coins);
}

TEST_F(Conformance, ACheckKeepsNothingBetweenRecordsAndIsTheSameWrittenOutInFull) {
  const PoolMember nature = make_nature("markov(p=[0.2, 0.7])");
  for (const std::string& spec : examples_of("checks")) {
    SCOPED_TRACE(spec);
    std::filesystem::current_path(FORECHECK_SOURCE_DIR);
    const auto used = make_check(spec, 0.2)();
    const std::string full = full_check_spec(spec, 0.2);
    std::filesystem::current_path("/");
    EXPECT_EQ(full_check_spec(full, 0.01), full);
    for (const std::size_t days : {kDays, std::size_t{1}, 3 * kDays}) {
      const OwnedRecord game = honest_game(nature, days, days);
      const Verdict first = verdict_on(*used, game);
      const Verdict second = verdict_on(*make_check(full, 0.01)(), game);
      EXPECT_EQ(first.passed, second.passed);
      EXPECT_EQ(first.statistic, second.statistic);
      EXPECT_EQ(first.threshold, second.threshold);
      EXPECT_FALSE(first.meaning.empty());
    }
  }
}

TEST_F(Conformance, APoolsMembersAreDistinctAndAreWhatTheirSpecsSay) {
  constexpr std::size_t kFewDays = 6;
  for (const std::string& spec :
       examples_of("pools", {"random_markov(order=1, count=5, classes=4)", "sequences(count=64)",
                             "machines(count=9, advice=2)"})) {
    std::set<std::string> seen;
    for (const PoolMember& member : make_pool(spec, kFewDays)) {
      SCOPED_TRACE(member.spec);
      EXPECT_TRUE(seen.insert(member.spec).second);
      const PoolMember reread = make_nature(member.spec);
      EXPECT_EQ(reread.spec, member.spec);
      const OwnedRecord game = honest_game(member, 0, kFewDays);
      expect_distributions(game);
      EXPECT_EQ(honest_game(reread, 0, kFewDays).forecasts, game.forecasts);
    }
  }
}

}  // namespace
}  // namespace forecheck
