#include "forecheck/audit/audit.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "audit/draft.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

/// A group in which the truth is on_logit_scale() of the forecasts: at scale 0 they are noise.
void add_group(Draft& dataset, RandomStream& coins, std::size_t rows, double scale) {
  OwnedRecord record = beta_record(coins, rows, scale);
  DraftPanel& panel = dataset.panels.emplace_back();
  panel.group = std::to_string(dataset.panels.size());
  panel.outcomes = std::move(record.outcomes);
  DraftColumn& column = panel.forecasters.emplace_back();
  column.name = "model";
  column.forecasts = std::move(record.forecasts);
}

std::size_t shown(const AuditResult& result) {
  return std::ranges::count_if(result.forecasters, [](const ForecasterResult& forecaster) {
    return forecaster.findings->claims.knowledge.suffices();
  });
}

TEST(ManyGroups, OfNoiseSeldomYieldADiscoveryThoughSomeWouldAlone) {
  // A lax level makes false alarms common enough to count.
  constexpr double kLevel = 0.5;
  constexpr std::size_t kTrials = 150;
  const auto any_group = [](auto holds) {
    return mean_of(kTrials, [&](RandomStream& coins) {
      Draft dataset;
      for (int group = 0; group < 100; ++group) add_group(dataset, coins, 30, 0);
      return std::ranges::any_of(audit_dataset(dataset, {.level = kLevel}).forecasters,
                                 [&](const auto& f) { return holds(f.findings->claims); });
    });
  };
  const double most = kLevel + mean_tolerance(kTrials);
  EXPECT_LE(any_group([](const Claims& c) { return c.beats_base_rate.suffices(); }), most);
  EXPECT_GT(any_group([](const Claims& c) { return c.beats_base_rate.log_e >= -std::log(kLevel); }),
            most);
}

TEST(ManyGroups, StillYieldTheExpertsAmongThemAndChecksAgreeWithClaims) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset;
  for (int group = 0; group < 20; ++group) add_group(dataset, coins, 1000, group < 4 ? 1 : 0);
  const AuditResult result = audit_dataset(dataset, {.require = {"knowledge"}});
  EXPECT_EQ(shown(result), 4U);
  EXPECT_EQ(result.unmet.size(), 16U);
  for (const ForecasterResult& forecaster : result.forecasters) {
    const Findings& findings = *forecaster.findings;
    EXPECT_NEAR(findings.claims.knowledge.log_needed, std::log(20 / 0.05 / 4), 1e-12);
    EXPECT_NEAR(findings.claims.miscalibration.log_needed, std::log(20 / 0.05 / 16), 1e-12);
    EXPECT_EQ(findings.checks[0].passed(), findings.claims.knowledge.suffices());
    EXPECT_EQ(findings.checks[2].passed(), !findings.claims.miscalibration.suffices());
  }
}

TEST(Audit, ASparseColumnIsJudgedAsOneWithGaps) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset;
  add_group(dataset, coins, 400, 1);
  auto& columns = dataset.panels[0].forecasters;
  columns.resize(2);
  for (RowIndex row = 0; row < 400; row += 2) {
    columns[0].forecasts[row + 1] = kNoForecast;
    columns[1].rows.push_back(row);
    columns[1].forecasts.push_back(columns[0].forecasts[row]);
  }
  columns[0].without_forecast = columns[1].without_forecast = 200;
  const AuditResult result = audit_dataset(dataset, {});
  EXPECT_EQ(result.forecasters[1].dropped, 200U);
  EXPECT_EQ(result.forecasters[1].findings->decoy_rows, 200U);
  EXPECT_EQ(result.forecasters[0].findings->claims.knowledge.log_e,
            result.forecasters[1].findings->claims.knowledge.log_e);
}

TEST(Audit, StopsWhenAsked) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset;
  add_group(dataset, coins, 100, 1);
  const Progress stop{.report = {}, .should_stop = [] { return true; }};
  EXPECT_THROW(static_cast<void>(audit_dataset(dataset, {}, stop)), Cancelled);
}

}  // namespace
}  // namespace forecheck
