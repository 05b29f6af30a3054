#include "forecheck/attack/cheater_file.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <iterator>
#include <string>

#include "forecheck/catalog/saved_cheater.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/forecasters/stand_in.hpp"
#include "forecheck/game/play.hpp"
#include "support/program.hpp"
#include "support/temp_file.hpp"

namespace forecheck {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kFixture = FORECHECK_SOURCE_DIR "/tests/fixtures/cheater_v1.json";

Strategy small_strategy() {
  return {.check = "ece(max=0.1)",
          .days = 3,
          .natures = {"iid(p=0.2)", "iid(p=0.8)"},
          .rounds = {{1.0 / 3, 0.1, {0, 0}}, {2.0 / 3, 0.1, {4'000'000'000, 7}}}};
}

Strategy tricked_strategy() {
  return {.check = "kuiper", .days = 3, .forecaster = "padded(of=base_rate, odds=3, power=1)"};
}

std::string saved_text(const Strategy& strategy) {
  const TempFile file("cheater.json", "");
  save_cheater(strategy, file.path());
  return file_contents(file.path());
}

Strategy loaded(const std::string& text) {
  return *load_cheater(TempFile("cheater.json", text).path()).strategy;
}

TEST(CheaterFile, ComesBackExactly) {
  const Strategy sequences{.check = "kuiper", .days = 2, .rounds = {{1, 0.7, {0, 1, 2, 3}}}};
  for (const Strategy& strategy : {small_strategy(), sequences, tricked_strategy()}) {
    EXPECT_TRUE(loaded(saved_text(strategy)) == strategy);
    EXPECT_TRUE(loaded("\xEF\xBB\xBF" + saved_text(strategy) + "\r\n") == strategy);
  }
}

// The fixture is never regenerated: it stands for the files that users have saved.
TEST(CheaterFile, VersionOneStillMeansTheSame) {
  const SavedCheater saved = load_cheater(kFixture);
  const std::vector<Outcome> outcomes = {1, 1, 0};
  const std::vector<double> unused(3);
  // Seed 0 draws the second round, whose weights are as 1, 1/2 and 1/4.
  EXPECT_THAT(stand_in(*saved.forecaster.make(), {Kind::binary(), outcomes, unused},
                       {0, Purpose::kForecaster}),
              testing::ElementsAre(0.385714, 0.622222, 0.742857));
}

// It plays every trick on round one, for a game and the start of the next.
TEST(CheaterFile, VersionTwoStillMeansTheSame) {
  const SavedCheater saved = load_cheater(FORECHECK_SOURCE_DIR "/tests/fixtures/cheater_v2.json");
  const std::vector<Outcome> outcomes = {1, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1};
  const std::vector<double> unused(outcomes.size());
  EXPECT_THAT(stand_in(*saved.forecaster.make(), {Kind::binary(), outcomes, unused}, {}),
              testing::Pointwise(testing::DoubleNear(1e-11),
                                 std::vector<double>{0.456, 0.674, 0.656, 0.666, 0.540678388845,
                                                     0.589256599172, 0.389223512447, 0.533639660668,
                                                     0.42370110891, 0.4001, 0.456, 0.674}));
}

// Version 3 holds either kind, in the keys of the earlier versions.
TEST(CheaterFile, VersionThreeStillMeansTheSame) {
  const SavedCheater saved = load_cheater(FORECHECK_SOURCE_DIR "/tests/fixtures/cheater_v3.json");
  const std::vector<Outcome> outcomes = {1, 1, 0};
  const std::vector<double> unused(3);
  EXPECT_THAT(stand_in(*saved.forecaster.make(), {Kind::binary(), outcomes, unused},
                       {0, Purpose::kForecaster}),
              testing::ElementsAre(0.385714, 0.622222, 0.742857));
}

TEST(CheaterFile, HoldsOnlyAForecasterThatSeesPastOutcomesAlone) {
  for (const auto& [forecaster, message] : {std::pair{"truth", "more than past outcomes"},
                                            {"padded(of=truth)", "more than past outcomes"},
                                            {"padded(of=exec(command=true))", "may run no program"},
                                            {"padded(of=cheater(file=other.json))", "read no file"},
                                            {"bayes(pool=pool.txt)", "no nature called"}}) {
    const std::string text = saved_text({.check = "ks", .days = 3, .forecaster = forecaster});
    EXPECT_THAT([&] { loaded(text); }, ThrowsMessage<InputError>(HasSubstr(message))) << text;
  }
}

TEST(CheaterFile, StartsAfreshAfterItsHorizon) {
  const TempFile file("cheater.json", saved_text({.check = "ks",
                                                  .days = 2,
                                                  .natures = {"iid(p=0.2)", "iid(p=0.8)"},
                                                  .rounds = {{1, 0, {0, 0}}}}));
  const std::vector<Outcome> outcomes = {1, 1, 0, 0, 1};
  const std::vector<double> unused(5);
  EXPECT_THAT(stand_in(*load_cheater(file.path()).forecaster.make(),
                       {Kind::binary(), outcomes, unused}, {}),
              testing::ElementsAre(0.5, 0.68, 0.5, 0.32, 0.5));
}

TEST(CheaterFile, RefusesEveryTruncation) {
  const std::string text = saved_text(small_strategy());
  for (std::size_t kept = 0; kept + 1 < text.size(); ++kept) {
    EXPECT_THROW(loaded(text.substr(0, kept)), InputError) << kept;
  }
}

TEST(CheaterFile, SaysWhatIsDamaged) {
  struct Damage {
    std::string from, to, message;
  };
  for (const auto& [from, to, message] : std::vector<Damage>{
           {"\"version\": 4", "\"version\": 5", "version 5"},
           {"\"version\": 4", "\"version\": 2", "\"forecaster\" is missing"},
           {"\"version\": 4", "\"version\": \"1\"", "\"version\" is not a whole number"},
           {"forecheck cheater", "other", "not a saved cheater"},
           {"\"days\": 3", "\"days\": 0", "\"days\" is not"},
           {"\"days\": 3", "\"days\": -3", "\"days\" is not"},
           {"\"days\"", "\"daze\"", "\"days\" is missing"},
           {"\"classes\": 2", "\"classes\": 3", "does not have the cheater's outcomes"},
           {"\"state_bits\": 0", "\"state_bits\": 99999", "\"state_bits\" is not"},
           {"\"ece(max=0.1)\"", "7", "\"check\" is not text"},
           {"ece(", "future(", "needs a newer forecheck"},
           {"p=0.8", "p=8", "out of range"},
           {"\"iid(p=0.8)\"", "null", "\"natures\" is not"},
           {"[0,0]", "[0]", "round 1 does not have"},
           {"[0,0]", "[0,0,-1]", "round 1 does not have"},
           {"[0,0]", "[0,0.5]", "round 1 does not have"},
           {"[0,0]", "[[0,0]]", "round 1 does not have"},
           {"[0,0]", "5", "each with its penalties"},
           {"[0,0]", std::string(100, '['), "nested too deeply"},
           {"4000000000", "5000000000", "round 2 does not have"},
           {"\"step\": 0.1", "\"step\": -0.1", "\"step\" is not"},
           {"\"step\": 0.1", "\"step\": 1e999", "not valid JSON"},
           {"0.333", "0.433", "chances sum to 1.1"}}) {
    std::string text = saved_text(small_strategy());
    text.replace(text.find(from), from.size(), to);
    EXPECT_THAT([&] { loaded(text); }, ThrowsMessage<InputError>(HasSubstr(message))) << to;
  }
}

TEST(CheaterFile, ReplacesOnlyAnEarlierCheater) {
  const TempFile earlier("cheater.json", file_contents(kFixture));
  save_cheater(small_strategy(), earlier.path());
  EXPECT_TRUE(read_cheater(earlier.path()) == small_strategy());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(earlier.folder()), {}), 1);

  const TempFile pool("pool.txt", "iid(p=0.3)\n");
  for (const std::string& path : {pool.path(), pool.folder(), pool.folder() + "/no/such"}) {
    EXPECT_THROW(save_cheater(small_strategy(), path), InputError) << path;
  }
  EXPECT_EQ(file_contents(pool.path()), "iid(p=0.3)\n");
}

}  // namespace
}  // namespace forecheck
