#include "forecheck/stats/rounds/rounds.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/multiplicity.hpp"
#include "forecheck/stats/rounds/round_test.hpp"
#include "support/round_shapes.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

std::vector<RoundSum> wavy_sums(std::size_t rounds, double worst) {
  std::vector<RoundSum> sums(rounds);
  for (double i = 0; RoundSum& sum : sums) {
    sum = {1, std::sin(i * i) + 0.5 * std::sin(i / 9) + 1, worst};
    ++i;
  }
  return sums;
}

// The figures are from an independent prototype, on SciPy's DCT and Student's t.
TEST(RoundTest, AgreesWithAPrototype) {
  struct Case {
    std::size_t rounds, lead;
    double t, degrees, usual_log_e, firm_log_e;
  };
  for (const Case& one : {Case{5, 1, 4.743604518, 4, 2.082574038, 0.364885430},
                          Case{40, 1, 9.053044626, 39, 19.297485788, 15.222589318},
                          Case{40, 4, 8.478889024, 10, 7.775878041, 2.532458998},
                          Case{300, 1, 14.040388123, 299, 72.468423302, 59.174595146},
                          Case{300, 3, 12.357149214, 100, 43.241939243, 34.613951107}}) {
    const RoundTest test = test_rounds(wavy_sums(one.rounds, 2), {one.lead}).value();
    EXPECT_NEAR(test.t(), one.t, 1e-7);
    EXPECT_EQ(test.degrees, one.degrees);
    EXPECT_NEAR(test.usual_log_e(), one.usual_log_e, 1e-7);
    EXPECT_NEAR(test.firm_log_e(), one.firm_log_e, 1e-7);
  }
}

TEST(RoundTest, AnIntervalEndsAtZeroWhereThePValueIsTheLevel) {
  const RoundTest test = test_rounds(wavy_sums(6, 2), {}).value();
  EXPECT_NEAR(test.least_mean(2 * test.p_value()), 0, 1e-9);
  EXPECT_NEAR(student_beyond(0.025, 15), 2.131450, 1e-6);
}

TEST(RoundTest, NeedsFiveIndependentRoundsOfComparableSize) {
  EXPECT_FALSE(test_rounds(wavy_sums(4, 2), {}));
  EXPECT_FALSE(test_rounds(wavy_sums(19, 2), {4}));
  std::vector<RoundSum> sums = wavy_sums(20, 2);
  EXPECT_TRUE(test_rounds(sums, {4}));
  sums[3].rows = sums[9].rows = sums[15].rows = 1000;
  EXPECT_FALSE(test_rounds(sums, {}));
}

TEST(RoundTest, RoundsWithNothingAtStakeAddNoEvidence) {
  std::vector<RoundSum> sums(25, {1, 0.05, 0.95});
  const double alone = test_rounds(sums, {}).value().firm_t();
  sums.resize(300, {1, 0, 0});
  EXPECT_LE(test_rounds(sums, {}).value().firm_t(), alone);
}

TEST(RoundTest, OneLargeRoundThatIsWonDrownsNoOther) {
  std::vector<RoundSum> sums = wavy_sums(100, 2);
  sums[50] = {1000, 900, 2000};
  EXPECT_GT(test_rounds(sums, {}).value().firm_log_e(), kLogNeeded);
  sums[50].gain = -900;
  EXPECT_FALSE(test_rounds(sums, {}));
}

TEST(RoundTest, RoundsOfUnequalSizeAddNoVarianceByTheirSizeAlone) {
  std::vector<RoundSum> sums;
  for (const double rows : {10, 30, 20, 30, 10, 20}) sums.push_back({rows, rows / 2, rows});
  EXPECT_FALSE(test_rounds(sums, {}).value().varies());
}

std::vector<std::size_t> sum_of_each_row(const Rounds& rounds, std::size_t rows) {
  std::vector<std::size_t> sums(rows, SIZE_MAX);
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    while (row < end) sums[row++] = sum;
  });
  return sums;
}

TEST(Rounds, AreTheRowsIssuedTogether) {
  // Each of three weeks issues forecasts of itself and the next.
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 6);
  record.frame.step_ends = {1, 3, 5, 6};
  record.frame.known_steps = {0, 0, 1, 1, 2, 2};
  const Rounds rounds(record.view(), StepWeights(record.view()));
  EXPECT_EQ(sum_of_each_row(rounds, 6), (std::vector<std::size_t>{0, 0, 1, 1, 2, 2}));
  EXPECT_EQ(rounds.layout().lead, 2U);

  record.frame.known_steps = {0, 0, 0, 2, 2, 2};
  EXPECT_EQ(Rounds(record.view(), StepWeights(record.view())).layout().lead, 1U);
  record.frame.timing.independent = true;
  EXPECT_EQ(Rounds(record.view(), StepWeights(record.view())).count(), 6U);
}

TEST(Rounds, OfALongRecordShareSumsAndLoseNoRow) {
  RandomStream coins(kSeed, Purpose::kSource);
  OwnedRecord record = beta_record(coins, 150'003);
  make_steps(record, 3);
  const Rounds rounds(record.view(), StepWeights(record.view()));
  const std::vector<std::size_t> sums = sum_of_each_row(rounds, record.outcomes.size());
  EXPECT_EQ(rounds.count(), 50'001U);
  EXPECT_TRUE(std::ranges::is_sorted(sums));
  EXPECT_EQ(sums.back() + 1, rounds.sums());
  EXPECT_LE(rounds.sums(), Rounds::kMostSums);
}

/// So many that twice the rate would fail.
constexpr std::size_t kRoundTrials = 2500;

class RoundShapes : public testing::TestWithParam<RoundShape> {
 protected:
  double rate_of(std::size_t rounds, std::size_t lead, double edge, std::size_t trials,
                 bool (*rejects)(std::span<const RoundSum>, std::size_t)) {
    return mean_of(trials, [&](RandomStream& coins) {
      return rejects(draw_rounds(GetParam(), coins, rounds, lead, edge), lead);
    });
  }
};

TEST_P(RoundShapes, SeldomFoolTheFirmTestAtAnyOfAThousandLooks) {
  const double limit = GetParam().most_false;
  ASSERT_LT(rate_tolerance(limit, kRoundTrials), 0.6 * limit);
  for (const std::size_t lead : {1, 4}) {
    const double rate = rate_of(1000, lead, 0, kRoundTrials, firm_test_ever_rejects);
    RecordProperty(fmt::format("firm_lead_{}", lead), fmt::format("{:.3f}", rate));
    EXPECT_LE(rate, limit + rate_tolerance(limit, kRoundTrials)) << lead;
  }
}

TEST_P(RoundShapes, DoNotHideARealEdge) {
  constexpr std::size_t kTrials = 200;
  for (const std::size_t lead : {1, 4}) {
    EXPECT_GE(rate_of(1000, lead, GetParam().clear_edge, kTrials, firm_test_ever_rejects),
              0.95 - rate_tolerance(0.95, kTrials))
        << lead;
  }
}

TEST_P(RoundShapes, FoolTheUsualTestAsOftenAsTheManualSays) {
  const auto rejects = [](std::span<const RoundSum> sums, std::size_t lead) {
    std::vector<RoundSum> other(sums.begin(), sums.end());
    double total = 0;
    for (const RoundSum& sum : sums) total += sum.gain;
    for (RoundSum& sum : other) sum.gain *= total < 0 ? -1 : 1;
    const RoundTest test = test_rounds(other, {lead}).value();
    return test.varies() && test.p_value() <= 0.025;
  };
  for (std::size_t i = 0; const std::size_t rounds : {30, 300}) {
    for (const std::size_t lead : {1, 4}) {
      const double said = GetParam().usual_sizes.at(i++);
      const double size = rate_of(rounds, lead, 0, kRoundTrials, rejects);
      RecordProperty(fmt::format("usual_{}_lead_{}", rounds, lead), fmt::format("{:.3f}", size));
      EXPECT_NEAR(size, said, 0.005 + rate_tolerance(said, kRoundTrials)) << rounds << ' ' << lead;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, RoundShapes, testing::ValuesIn(round_shapes()),
                         testing::PrintToStringParamName());

TEST(BenjaminiHochberg, StepsUpToTheLastClaimUnderItsShare) {
  EXPECT_DOUBLE_EQ(bh_threshold({0.2, 0.001, 0.036, 0.03}, 0.05), 0.0375);
  EXPECT_DOUBLE_EQ(bh_threshold({0.04, 0.03}, 0.05), 0.05);
  EXPECT_DOUBLE_EQ(bh_threshold({0.4, 0.03}, 0.05), 0.025);
}

TEST(Holm, StepsDownUntilAClaimFails) {
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.001, 0.03, 0.015}, 0.05), 0.025);
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.02}, 0.05), 0.05);
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.03}, 0.05), 0.025);
}

}  // namespace
}  // namespace forecheck
