#include "forecheck/natures/machine.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace forecheck {
namespace {

std::optional<double> output_of(std::string_view program, const MachineInput& input = {},
                                std::uint64_t steps = 1000) {
  return Machine(Machine::index_of(program)).run(input, steps);
}

TEST(Machine, NumbersEveryProgramOnceShortestFirst) {
  std::size_t length = 0;
  for (std::uint64_t index = 0; index < 12'000; ++index) {
    const std::string program = Machine(index).program();
    ASSERT_EQ(Machine::index_of(program), index);
    ASSERT_GE(program.size(), length);
    length = program.size();
  }
  EXPECT_EQ(length, 5U);
}

TEST(Machine, ReadsTheHistoryTheHorizonAndItsAdvice) {
  const std::vector<Outcome> history = {1, 0, 1};
  const std::vector<Outcome> advice = {0, 1};
  const MachineInput input{9, history, advice};
  EXPECT_EQ(output_of("", input), 0.5);
  EXPECT_EQ(output_of("h>h", input), 1);
  EXPECT_EQ(output_of("hhhhh>+", input), 2.0 / 3);
  EXPECT_EQ(output_of("t>n", input), 0.25);
  EXPECT_EQ(output_of("a>aa", input), 0);
  EXPECT_EQ(output_of("<--+>+++", input), 0.25);
}

TEST(Machine, LoopsNestAndUseTheTape) {
  const std::vector<Outcome> history = {1, 0, 1, 1};
  // Adds up the whole history.
  EXPECT_EQ(output_of("+>>t[-<h>]", {9, history}), 1.0 / 4);
  // Multiplies the day by the horizon, through a third and a fourth cell.
  EXPECT_EQ(output_of("+>>t[->n[-<<+>>]<]", {9, history}), 1.0 / 37);
  EXPECT_EQ(output_of("[+", {}), 0.5);
  EXPECT_EQ(output_of(">+<+-]", {}), 0);
}

TEST(Machine, IsAFairCoinOnTheDaysWhenItRunsOutOfSteps) {
  EXPECT_EQ(output_of("+++", {}, 3), 1);
  EXPECT_FALSE(output_of("+++", {}, 2));
  EXPECT_FALSE(output_of("+[>+]"));

  MachineNature nature(Machine::index_of("t[-]+"), 7);  // It needs 3 + 2t steps.
  nature.start(10);
  std::vector<double> chances(4);
  for (double& chance : chances) {
    nature.distribution({&chance, 1});
    nature.observe(0);
  }
  EXPECT_EQ(chances, (std::vector{1.0, 1.0, 1.0, 0.5}));
}

TEST(Machine, ThePoolSkipsProgramsThatActAlike) {
  const auto programs = [](std::size_t advice_bits) {
    std::vector<std::string> found;
    for (const std::uint64_t index : distinct_machines(5, 100, advice_bits)) {
      found.push_back(Machine(index).program());
    }
    return found;
  };
  EXPECT_EQ(programs(0), (std::vector<std::string>{"", "+", "h", "t", ">+"}));
  EXPECT_EQ(programs(1), (std::vector<std::string>{"", "+", "h", "t", "a"}));
}

}  // namespace
}  // namespace forecheck
