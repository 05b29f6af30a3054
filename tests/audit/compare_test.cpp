#include "forecheck/compare/compare.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "audit/draft.hpp"
#include "support/simulated.hpp"
#include "support/tolerance.hpp"

namespace forecheck {
namespace {

constexpr double kLevel = 0.05;

/// Forecasters who are the truth plus noise of the given sizes. Every other event is easy.
Draft tournament(RandomStream& coins, std::size_t events, const std::vector<double>& noises) {
  Draft dataset;
  DraftPanel& panel = dataset.panels.emplace_back();
  panel.forecasters.resize(noises.size());
  for (std::size_t event = 0; event < events; ++event) {
    const double p = on_logit_scale(draw_beta(coins, 2, 2), event % 2 == 0 ? 8 : 0.5, 0);
    panel.outcomes.push_back(draw_event(coins, p));
    for (std::size_t i = 0; i < noises.size(); ++i) {
      panel.forecasters[i].forecasts.push_back(
          on_logit_scale(p, 1, noises[i] * draw_normal(coins)));
    }
  }
  return dataset;
}

template <class Skips>
void skip_events(DraftColumn& column, const Skips& skips) {
  for (std::size_t event = 0; event < column.forecasts.size(); ++event) {
    if (!skips(event)) continue;
    column.forecasts[event] = kNoForecast;
    ++column.without_forecast;
  }
}

Contest contest_of(const Draft& dataset, const char* rule = "") {
  return compare_dataset(dataset, {.rank = rule}).contests.at(0);
}

bool any_win(const Draft& dataset) {
  return std::ranges::any_of(contest_of(dataset).pairs,
                             [](const PairResult& pair) { return pair.edge->is_settled(); });
}

std::size_t rank_of(const Contest& contest, std::size_t index) {
  return std::ranges::find(contest.ranking, index) - contest.ranking.begin();
}

TEST(Compare, ManyEqualsSeldomYieldAWin) {
  constexpr std::size_t kTrials = 300;
  const double rate = mean_of(kTrials, [](RandomStream& coins) {
    return any_win(tournament(coins, 500, std::vector(20, 1.0)));
  });
  EXPECT_LE(rate, kLevel + rate_tolerance(kLevel, kTrials));
}

TEST(Compare, FindsTheOrderAndAWinnerOnlyWhereThereIsOne) {
  RandomStream coins(kSeed, Purpose::kSource);
  const Contest clear = contest_of(tournament(coins, 20'000, {1, 2, 0}));
  EXPECT_EQ(clear.ranking, (std::vector<std::size_t>{2, 0, 1}));
  EXPECT_EQ(clear.winner, 2U);
  EXPECT_EQ(clear.contestants[1].beaten_by.size(), 2U);
  const Contest tied = contest_of(tournament(coins, 20'000, {0, 2, 0}));
  EXPECT_FALSE(tied.winner);
  EXPECT_EQ(tied.ranking.back(), 1U);
}

TEST(Compare, CopiedEventsFoolOnlyThoseWhoAssumeIndependence) {
  constexpr std::size_t kTrials = 500;
  const auto rate = [](bool independent) {
    return mean_of(kTrials, [=](RandomStream& coins) {
      const Draft once = tournament(coins, 50, {1, 1});
      Draft dataset = once;
      DraftPanel& panel = dataset.panels[0] = {};
      panel.forecasters.resize(2);
      panel.frame.timing.independent = independent;
      for (std::size_t row = 0; row < 2000; ++row) {
        panel.outcomes.push_back(once.panels[0].outcomes[row / 40]);
        for (const std::size_t i : {0, 1}) {
          panel.forecasters[i].forecasts.push_back(
              once.panels[0].forecasters[i].forecasts[row / 40]);
        }
        if (row % 40 == 39) panel.frame.step_ends.push_back(static_cast<RowIndex>(row + 1));
      }
      return any_win(dataset);
    });
  };
  EXPECT_LE(rate(false), kLevel + rate_tolerance(kLevel, kTrials));
  EXPECT_GT(rate(true), kLevel + rate_tolerance(kLevel, kTrials));
}

TEST(Compare, APairIsJudgedAsIfOnlyItsSharedEventsExisted) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft gappy = tournament(coins, 600, {0.5, 1});
  Draft shared = gappy;
  DraftPanel& all = gappy.panels[0];
  DraftPanel& few = shared.panels[0] = {};
  few.forecasters.resize(2);
  DraftColumn sparse;
  for (RowIndex row = 0; row < 600; ++row) {
    if (row % 3 != 0) {
      sparse.rows.push_back(row);
      sparse.forecasts.push_back(all.forecasters[1].forecasts[row]);
    }
    if (row % 3 != 0 && row % 5 != 0) {
      few.outcomes.push_back(all.outcomes[row]);
      for (const std::size_t i : {0, 1}) {
        few.forecasters[i].forecasts.push_back(all.forecasters[i].forecasts[row]);
      }
    }
    if (row % 10 != 9) continue;
    all.frame.step_ends.push_back(row + 1);
    few.frame.step_ends.push_back(static_cast<RowIndex>(few.outcomes.size()));
  }
  skip_events(all.forecasters[0], [](std::size_t row) { return row % 5 == 0; });
  all.forecasters[1] = sparse;
  const PairResult ours = contest_of(gappy).pairs.at(0);
  const PairResult expected = contest_of(shared).pairs.at(0);
  EXPECT_EQ(ours.rows, 320U);
  EXPECT_EQ(ours.steps, 60U);
  EXPECT_EQ(ours.advantage, expected.advantage);
  EXPECT_EQ(ours.edge->interval.lower, expected.edge->interval.lower);
  EXPECT_EQ(ours.edge->first_better.log_e, expected.edge->first_better.log_e);
}

TEST(Compare, ALeadWidensTheIntervalOfTheBets) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset = tournament(coins, 2000, {0.5, 1});
  dataset.panels[0].frame.timing.strict = true;
  const Interval plain = contest_of(dataset).pairs[0].edge->interval;
  dataset.panels[0].frame.timing.lead = 4;
  const Interval led = contest_of(dataset).pairs[0].edge->interval;
  EXPECT_GT(led.upper - led.lower, 2 * (plain.upper - plain.lower));
}

TEST(Compare, AHistoryEndsAtThePairsInterval) {
  RandomStream coins(kSeed, Purpose::kSource);
  const Contest contest =
      compare_dataset(tournament(coins, 3000, {0, 2}), {.curves = true}).contests.at(0);
  const EdgePoint& last = contest.histories.at(0).points.back();
  EXPECT_EQ(last.rows, 3000U);
  EXPECT_EQ(last.interval.lower, contest.pairs[0].edge->interval.lower);
}

// The copy picks with hindsight, which only the charged rule withstands.
TEST(Ranking, ACopyThatAnswersOnlyEasyQuestionsNeverPassesItsOriginal) {
  for (std::uint64_t trial = 0; trial < 100; ++trial) {
    RandomStream coins(kSeed, Purpose::kSource, trial);
    Draft dataset = tournament(coins, 20 + coins.below(2000), {0.2, 0.6, 1, 1.5});
    auto& columns = dataset.panels[0].forecasters;
    const std::size_t original = coins.below(4);
    DraftColumn picker = columns[original];
    skip_events(picker, [&](std::size_t event) {
      return std::abs(picker.forecasts[event] - dataset.panels[0].outcomes[event]) > 0.1;
    });
    columns.push_back(picker);
    const Contest contest = contest_of(dataset, "charged");
    EXPECT_NE(contest_of(dataset).winner, 4U);
    EXPECT_LT(contest.contestants[4].mean_loss, contest.contestants[0].mean_loss);
    EXPECT_GE(contest.contestants[4].charged_loss,
              contest.contestants[original].charged_loss.value() - 1e-12);
    EXPECT_GT(rank_of(contest, 4), rank_of(contest, original)) << trial;
  }
}

TEST(Ranking, ADunceGainsNoPlaceByKeepingToEasyQuestions) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset = tournament(coins, 10'000, {1.5, 1, 0});
  auto& columns = dataset.panels[0].forecasters;
  const auto is_hard = [](std::size_t event) { return event % 2 == 1; };
  Draft picked = dataset;
  skip_events(picked.panels[0].forecasters[0], is_hard);
  EXPECT_EQ(rank_of(contest_of(picked), 0), 2U);

  // The expert, who now answers only the hard ones, has no event in common with it.
  skip_events(columns[2], std::not_fn(is_hard));
  const std::size_t rank_with_all = rank_of(contest_of(dataset), 0);
  skip_events(columns[0], is_hard);
  const Contest contest = contest_of(dataset);
  EXPECT_LT(contest.contestants[0].mean_loss, contest.contestants[2].mean_loss);
  EXPECT_GE(rank_of(contest, 0), rank_with_all);
  EXPECT_EQ(contest.pairs[1].rows, 0U);
  EXPECT_FALSE(contest.winner);
}

TEST(Ranking, WinsOnAFewPickedEventsBringNoRankAndNoTitle) {
  RandomStream coins(kSeed, Purpose::kSource);
  Draft dataset = tournament(coins, 20'000, {0, 0.3, 0});
  auto& columns = dataset.panels[0].forecasters;
  const auto is_picked = [](std::size_t event) { return event % 10 == 0; };
  for (std::size_t event = 0; event < 20'000; ++event) {
    if (is_picked(event)) {
      columns[0].forecasts[event] = columns[1].forecasts[event] = 0.5;
    } else {
      columns[2].forecasts[event] = 0.5;
    }
  }
  EXPECT_EQ(contest_of(dataset).ranking.back(), 2U);
  skip_events(columns[2], std::not_fn(is_picked));
  const Contest contest = contest_of(dataset);
  EXPECT_EQ(contest.contestants[2].beats.size(), 2U);
  EXPECT_EQ(contest_of(dataset, "charged").ranking.back(), 2U);
  EXPECT_FALSE(contest.winner);
}

TEST(Compare, TheIntervalCoversADriftingAdvantageAndExcludesADistantOne) {
  constexpr std::size_t kTrials = 1000;
  constexpr std::size_t kEvents = 1000;
  const auto misses = [](double shift) {
    return mean_of(kTrials, [=](RandomStream& coins) {
      Draft dataset = tournament(coins, kEvents, {0, 0});
      double advantage = 0;
      for (std::size_t event = 0; event < kEvents; ++event) {
        double& rival = dataset.panels[0].forecasters[1].forecasts[event];
        const double error = (0.5 - rival) * static_cast<double>(event) / kEvents;
        rival += error;
        advantage += error * error / kEvents;
      }
      const Interval interval = contest_of(dataset).pairs[0].edge->interval;
      return advantage + shift < interval.lower || advantage + shift > interval.upper;
    });
  };
  EXPECT_LE(misses(0), kLevel + rate_tolerance(kLevel, kTrials));
  EXPECT_GT(misses(0.04), 0.5);
}

TEST(Compare, OnlyRanksWherePairsWouldBeTooMany) {
  RandomStream coins(kSeed, Purpose::kSource);
  const Contest contest = contest_of(tournament(coins, 2, std::vector(1001, 1.0)));
  EXPECT_EQ(contest.ranking.size(), 1001U);
  EXPECT_TRUE(contest.pairs.empty());
}

}  // namespace
}  // namespace forecheck
