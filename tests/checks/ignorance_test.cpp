#include "ignorance.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "forecheck/checks/figures.hpp"
#include "forecheck/core/verdict.hpp"
#include "stories.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

// The error rates of the test of knowledge. Its constants were chosen on other seeds than these.
namespace forecheck {
namespace {

double share_shown(std::size_t trials, const std::function<Simulation(RandomStream&)>& tell) {
  return mean_of(trials, [&](RandomStream& coins) {
    const Simulation made = tell(coins);
    return Figures(made.record.view()).knowledge_log_e(Rung::kHeadline, kLogNeeded) >= kLogNeeded;
  });
}

struct ProgramKind {
  const char* name;
  IgnoranceOptions options;
  std::size_t trials;
};

constexpr auto kProgramKinds = std::to_array<ProgramKind>({
    {"chances", {Told::kChance}, 500},
    {"categories", {Told::kCategories}, 200},
    {"quantiles", {Told::kQuantiles}, 200},
    {"ensembles", {Told::kEnsemble}, 100},
    {"distributions", {Told::kDistribution}, 100},
    {"values_at_risk", {Told::kValueAtRisk}, 100},
    {"chances_on_weekdays", {Told::kChance, Missing::kWeekends}, 150},
    {"chances_with_gaps", {Told::kChance, Missing::kAThird}, 150},
    {"quantiles_on_weekdays", {Told::kQuantiles, Missing::kWeekends}, 100},
    {"quantiles_with_gaps", {Told::kQuantiles, Missing::kAThird}, 100},
});

TEST(RandomPrograms, SeldomKnowSomething) {
  double passed = 0;
  std::size_t all = 0;
  for (const ProgramKind& kind : kProgramKinds) {
    const double rate = share_shown(
        kind.trials, [&](RandomStream& coins) { return random_program(coins, kind.options); });
    RecordProperty(kind.name, fmt::format("{:.3f}", rate));
    EXPECT_LE(rate, kDefaultLevel + rate_tolerance(kDefaultLevel, kind.trials)) << kind.name;
    passed += rate * static_cast<double>(kind.trials);
    all += kind.trials;
  }
  // Together they are so many that the level itself can be asked.
  EXPECT_LE(passed / static_cast<double>(all), kDefaultLevel);
}

TEST(RandomPrograms, HideNoPrivateSignal) {
  constexpr std::size_t kEach = 15;
  constexpr std::size_t kWithoutGaps = 6;
  double power = 0;
  for (const ProgramKind& kind : std::span(kProgramKinds).first(kWithoutGaps)) {
    power +=
        share_shown(kEach,
                    [&](RandomStream& coins) {
                      return random_program(coins, {kind.options.told, Missing::kNone, 500, 1});
                    }) /
        kWithoutGaps;
  }
  RecordProperty("power", fmt::format("{:.3f}", power));
  EXPECT_GE(power, 0.9 - rate_tolerance(0.9, kEach * kWithoutGaps));
}

TEST(IgnorantPatterns, AreNoKnowledge) {
  constexpr std::size_t kEach = 20;
  for (const Story& story : ignorant_patterns())
    EXPECT_EQ(share_shown(kEach, story.tell), 0) << story;
}

class Experts : public testing::TestWithParam<Story> {};

TEST_P(Experts, AreShown) {
  constexpr std::size_t kTrials = 100;
  const double power = share_shown(kTrials, GetParam().tell);
  RecordProperty("power", fmt::format("{:.2f}", power));
  EXPECT_GE(power, GetParam().power - rate_tolerance(GetParam().power, kTrials));
}

INSTANTIATE_TEST_SUITE_P(All, Experts, testing::ValuesIn(experts()),
                         testing::PrintToStringParamName());

/// Programs of several series, with a private signal so faint that some are shown and some not.
std::vector<Simulation> borderline_panels() {
  std::vector<Simulation> panels;
  for (std::uint64_t trial = 0; panels.size() < 8; ++trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    Simulation made =
        random_program(coins, {Told::kDistribution, Missing::kNone, 100, trial % 2 == 0 ? 0 : 0.6});
    if (!made.record.frame.series.empty() && made.baseline == nullptr)
      panels.push_back(std::move(made));
  }
  return panels;
}

bool is_shown_in_full(const OwnedRecord& record) {
  return Figures(record.view()).knowledge_log_e(Rung::kHeadline) >= kLogNeeded;
}

TEST(Invariance, TheSignOriginAndUnitOfAmountsChangeNoVerdict) {
  std::size_t shown = 0;
  const std::vector<Simulation> panels = borderline_panels();
  for (const Simulation& made : panels) {
    OwnedRecord changed = made.record;
    for (double& amount : changed.amounts.outcomes) amount = 5e6 - 1e3 * amount;
    std::vector<double> numbers(made.forecasts->numbers.begin(), made.forecasts->numbers.end());
    for (std::size_t i = 0; i < numbers.size(); ++i)
      numbers[i] = i % 2 == 0 ? 5e6 - 1e3 * numbers[i] : 1e3 * numbers[i];
    const AmountForecasts stated{made.forecasts->form, std::move(numbers)};
    changed.amounts.forecasts.all = &stated;
    EXPECT_EQ(is_shown_in_full(changed), is_shown_in_full(made.record)) << made.story;
    shown += is_shown_in_full(changed) ? 1 : 0;
  }
  EXPECT_GT(shown, 0U);
  EXPECT_LT(shown, panels.size());
}

TEST(Invariance, TheOrderOfARoundsRowsAndTheSeriesNamesChangeNoVerdict) {
  for (const Simulation& made : borderline_panels()) {
    const Record record = made.record.view();
    std::vector<RowIndex> order(record.rows());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t step = 0; step < record.steps(); step += 2)
      std::ranges::reverse(std::span(order).subspan(record.step_begin(step), record.step_begin(1)));
    OwnedRecord changed = keep_rows(record, order);
    for (RowIndex& series : changed.frame.series)
      series = static_cast<RowIndex>(record.step_begin(1) - 1 - series);
    EXPECT_EQ(is_shown_in_full(changed), is_shown_in_full(made.record)) << made.story;
  }
}

}  // namespace
}  // namespace forecheck
