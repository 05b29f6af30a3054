#include "forecheck/stats/one_look.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "forecheck/stats/differences.hpp"
#include "forecheck/stats/multiplicity.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr std::size_t kLooks = 10'000;

/// Each step's value is `edge` plus the shocks of its whole lead, scaled to a deviation of 1.
double rejections(std::size_t steps, std::size_t lead, bool skewed, double edge = 0,
                  bool unguarded = false) {
  return mean_of(kLooks, [=](RandomStream& coins) {
    std::vector<double> shocks(steps + lead);
    for (double& shock : shocks)
      shock = skewed ? -std::log1p(-coins.uniform()) - 1 : draw_normal(coins);
    std::vector<double> x(steps);
    for (std::size_t i = 0; i < steps; ++i)
      x[i] = edge + std::accumulate(&shocks[i], &shocks[i + lead], 0.0) / std::sqrt(lead);
    const auto test = diebold_mariano(x, {.lead = lead});
    return (unguarded ? test->p_value : one_look_p_value(test, steps, lead)) <= 0.05;
  });
}

TEST(OneLook, ErrsAtMostTwiceAsOftenAsItClaimsWhereItIsAllowed) {
  for (const std::size_t steps : {10, 28, 100}) {
    for (const std::size_t lead : {1, 4}) {
      for (const bool skewed : {false, true}) {
        const double size = rejections(steps, lead, skewed);
        RecordProperty(fmt::format("size_{}_{}_{}", steps, lead, skewed), std::to_string(size));
        EXPECT_LE(size, 0.1 + rate_tolerance(0.1, kLooks)) << steps << " at " << lead;
      }
    }
  }
}

TEST(OneLook, NeedsItsLimits) {
  EXPECT_GT(rejections(10, 4, true, 0, true), 0.1 + rate_tolerance(0.1, kLooks));
  EXPECT_GT(rejections(28, 4, true, 0, true), 0.1 + rate_tolerance(0.1, kLooks));
}

TEST(OneLook, FindsAnEdgeOfOneDeviationInOneSeason) { EXPECT_GT(rejections(28, 1, false, 1), 0.9); }

TEST(Holm, StepsDownUntilAClaimFails) {
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.001, 0.03, 0.015}, 0.05), 0.025);
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.02}, 0.05), 0.05);
  EXPECT_DOUBLE_EQ(holm_threshold({0.04, 0.03}, 0.05), 0.025);
}

}  // namespace
}  // namespace forecheck
