#include <gmock/gmock.h>

#include <algorithm>
#include <string>

#include "support/program.hpp"

namespace forecheck {
namespace {

TEST(Help, StartsWithAnExampleAndFitsAScreen) {
  for (const std::string command : {"audit", "score", "compare", "plan", "simulate", "attack",
                                    "replay", "challenge", "reproduce", "list"}) {
    const std::string text = run_shell("forecheck " + command + " --help").out;
    EXPECT_THAT(text, testing::StartsWith("Examples:\n  forecheck " + command + " "));
    EXPECT_LE(std::ranges::count(text, '\n'), 45) << command;
  }
}

TEST(Help, TheFullHelpHasTheRestWithItsDefaults) {
  const std::string brief = run_shell("forecheck audit --help").out;
  EXPECT_THAT(brief, testing::HasSubstr("forecheck audit --help-all shows"));
  EXPECT_THAT(brief, testing::Not(testing::HasSubstr("--sum-tolerance")));
  EXPECT_THAT(unwrapped(run_shell("forecheck audit --sum-tolerance 0.5 --help-all").out),
              testing::HasSubstr("categories may sum (0.02)"));
}

TEST(Usage, EachMistakeIsNamed) {
  for (const auto& [words, named] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "no command was given"},
           {"audit", "audit needs FILE"},
           {"replay examples/rain.csv", "forecheck replay cheater.json"},
           {"audit examples/rain.csv --allow all", "The codes are"},
           {"plan 0.3", "extra argument"},
           {"audit ''", "is empty"},
           {"audit examples/rain.csv --level", "--level"},
           {"audit examples/rain.csv --level 0.1 --level 0.2", "more than once"},
           {"audit examples/rain.csv --unordered=false", "unordered"},
           {"audit examples/rain.csv --levle 0.1", "--levle"}}) {
    const ProgramRun done = run_shell("forecheck " + words);
    EXPECT_EQ(done.status, 2) << words;
    EXPECT_THAT(done.err, testing::HasSubstr(named)) << words;
  }
}

}  // namespace
}  // namespace forecheck
