#include "audit/round_records.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "forecheck/stats/numerics/distributions.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "support/round_shapes.hpp"
#include "support/simulated.hpp"

namespace forecheck {
namespace {

Form form_at(const std::vector<double>& levels) {
  return {Form::Type::kQuantiles, levels.size(), levels};
}

/// The expected pinball loss of a quantile, on a standard normal outcome.
double expected_pinball(double value, double level) {
  const double density = std::exp(-value * value / 2) / std::sqrt(2 * std::numbers::pi);
  return density + value * (1 - level - normal_tail(value));
}

/// The multiple of the true quantile, above 1, that loses as much as one below 1 does.
double equally_bad(double multiple, double level) {
  const double truth = normal_quantile(level);
  Interval within = {1, 50};
  for (int i = 0; i < 60; ++i) {
    const double middle = (within.lower + within.upper) / 2;
    const bool is_worse =
        expected_pinball(middle * truth, level) > expected_pinball(multiple * truth, level);
    (is_worse ? within.upper : within.lower) = middle;
  }
  return within.lower;
}

double with_shock(RandomStream& coins, double shock, double correlation) {
  return std::sqrt(correlation) * shock + std::sqrt(1 - correlation) * draw_normal(coins);
}

PairedAmounts values_at_risk(RandomStream& coins, double edge) {
  constexpr double kLevel = 0.01;
  const double truth = normal_quantile(kLevel);
  const std::vector first = {truth * (edge == 0 ? equally_bad(0.7, kLevel) : 1)};
  const std::vector second = {truth * (edge == 0 ? 0.7 : 0.4)};
  PairedAmounts paired({kLevel});
  for (int day = 0; day < 150; ++day) {
    const double market = draw_normal(coins);
    for (int asset = 0; asset < 100; ++asset)
      paired.add(with_shock(coins, market, 0.5), first, second);
    paired.end_step();
  }
  return paired;
}

PairedAmounts intervals(RandomStream& coins, double first, double second, int steps) {
  const double end = normal_quantile(0.95);
  const std::vector own = {-first * end, first * end};
  const std::vector rival = {-second * end, second * end};
  PairedAmounts paired({0.05, 0.95});
  for (int step = 0; step < steps; ++step) {
    const double shock = draw_normal(coins);
    for (int series = 0; series < 20; ++series)
      paired.add(with_shock(coins, shock, 0.7), own, rival);
    paired.end_step();
  }
  return paired;
}

PairedAmounts narrow_and_wide(RandomStream& coins, double edge) {
  return edge == 0 ? intervals(coins, 0.5, equally_bad(0.5, 0.05), 150)
                   : intervals(coins, 1, 0.2, 150);
}

/// The second is far too wide. Among equals, the first is as bad by being far too narrow.
PairedAmounts far_too_wide(RandomStream& coins, double edge) {
  return edge == 0 ? intervals(coins, 0.05, equally_bad(0.05, 0.05), 150)
                   : intervals(coins, 1, 10, 150);
}

/// Demand comes in one week of ten, to all the items at once. So every 90% quantile from 0 to its
/// size has the same expected loss.
PairedAmounts intermittent_demand(RandomStream& coins, double edge) {
  PairedAmounts paired({0.9});
  for (int week = 0; week < 150; ++week) {
    const bool is_busy = coins.uniform() < (edge == 0 ? 0.1 : 0.005);
    for (int item = 0; item < 10; ++item)
      paired.add(is_busy ? 3 + static_cast<double>(coins.below(5)) : 0, {0}, {3});
    paired.end_step();
  }
  return paired;
}

/// A value at risk of 2.5%, and the same with a patch on one day in 25.
PairedAmounts seldom_different(RandomStream& coins, double edge) {
  constexpr double kLevel = 0.025;
  const double truth = normal_quantile(kLevel);
  const double first = edge == 0 ? equally_bad(0.8, kLevel) : 1;
  PairedAmounts paired({kLevel});
  for (int day = 0; day < 1000; ++day) {
    const bool differs = day % (edge == 0 ? 25 : 3) == 0;
    paired.add(draw_normal(coins), {truth * (differs ? first : 1)},
               {truth * (differs ? 0.8 * (1 - edge) : 1)});
    paired.end_step();
  }
  return paired;
}

/// Horizons of 1 to 4 weeks, through a wave. Each model's error lasts from week to week, and all
/// the places share the shocks.
PairedAmounts hub_season(RandomStream& coins, double edge) {
  constexpr std::size_t kHorizons = 4;
  const std::size_t weeks = edge == 0 ? 30 : 120;
  std::vector<double> own(weeks);
  std::vector<double> rival(weeks);
  for (std::size_t week = 0; week < weeks; ++week) {
    for (std::vector<double>* errors : {&own, &rival})
      (*errors)[week] =
          with_shock(coins, week == 0 ? draw_normal(coins) : (*errors)[week - 1], 0.25);
  }
  PairedAmounts paired({0.1, 0.5, 0.9});
  for (std::size_t week = 0; week < weeks; ++week) {
    const double wave = 0.1 + std::exp(-std::pow((static_cast<double>(week % 30) - 14) / 6, 2));
    const double shock = draw_normal(coins);
    std::vector<double> outcomes(10);
    for (double& outcome : outcomes) outcome = wave * with_shock(coins, shock, 0.6);
    for (std::size_t issue = week - std::min(week, kHorizons - 1); issue <= week; ++issue) {
      const auto about = [&](double centre) {
        return std::vector{wave * (centre - 1.3), wave * centre, wave * (centre + 1.3)};
      };
      for (const double outcome : outcomes) {
        paired.add(outcome, about((1 - edge) * own[issue]), about(rival[issue] + 3 * edge));
        paired.frame().known_steps.push_back(static_cast<RowIndex>(issue));
      }
    }
    paired.end_step();
  }
  return paired;
}

/// Rounds of 2, 30 and 600 rows. Among equals, the first is the better on the small ones, and the
/// worse on two rows of each that follows.
PairedAmounts unequal_rounds(RandomStream& coins, double edge) {
  PairedAmounts paired({0.5});
  for (int round = 0; round < 400; ++round) {
    const bool is_small = round % 2 == 0;
    const int large = round % 40 == 21 ? 600 : 30;
    const double shock = draw_normal(coins);
    for (int row = 0; row < (is_small ? 2 : large); ++row) {
      const double outcome = with_shock(coins, shock, 0.5);
      if (is_small || edge > 0) {
        paired.add(outcome, {0}, {2});
      } else {
        paired.add(outcome, {row < 2 ? 2 : 0.3}, {row < 2 ? 0 : -0.3});
      }
    }
    paired.end_step();
  }
  return paired;
}

}  // namespace

PairedAmounts::PairedAmounts(const std::vector<double>& levels)
    : first_(form_at(levels)), second_(form_at(levels)) {}

void PairedAmounts::add(double amount, const std::vector<double>& first,
                        const std::vector<double>& second) {
  first_.add(amount, first);
  second_.add(amount, second);
  ++rows_;
}

void PairedAmounts::end_step() { frame().step_ends.push_back(rows_); }

Record PairedAmounts::view() {
  Record record = first_.view();
  record.amounts.baseline = second_.view().amounts.forecasts;
  return record;
}

std::vector<ContestShape> contest_shapes() {
  return {{"ValuesAtRisk", values_at_risk, 0.11},
          {"NarrowAndWide", narrow_and_wide, 0.06},
          {"FarTooWide", far_too_wide, 0.06},
          {"IntermittentDemand", intermittent_demand, 0.07},
          {"HubSeason", hub_season, 0.01},
          {"UnequalRounds", unequal_rounds, 0.08},
          {"SeldomDifferent", seldom_different, 0.28}};
}

OwnedRecord loan_cohorts(RandomStream& coins, std::size_t years, double correlation,
                         double multiple) {
  constexpr std::size_t kLoans = 150;
  OwnedRecord record;
  for (std::size_t year = 0; year < years; ++year) {
    const double shock = std::sqrt(correlation) * draw_normal(coins);
    for (const double rate : {0.004, 0.02, 0.08}) {
      const double chance =
          normal_tail(-(normal_quantile(rate) + shock) / std::sqrt(1 - correlation));
      record.forecasts.insert(record.forecasts.end(), kLoans, multiple * rate);
      for (std::size_t loan = 0; loan < kLoans; ++loan)
        record.outcomes.push_back(draw_event(coins, chance));
    }
  }
  make_steps(record, 3 * kLoans);
  return record;
}

OwnedRecord stormy_stations(RandomStream& coins, std::size_t days) {
  constexpr std::size_t kStations = 50;
  OwnedRecord record;
  for (std::size_t day = 0; day < days; ++day) {
    const double chance = chance_of_storms(coins);
    for (std::size_t station = 0; station < kStations; ++station)
      record.outcomes.push_back(draw_event(coins, chance));
  }
  record.forecasts.assign(record.outcomes.size(), 0.03);
  make_steps(record, kStations);
  return record;
}

AmountRecord correlated_intervals(RandomStream& coins, std::size_t steps, std::size_t true_steps,
                                  double width) {
  constexpr std::size_t kSeries = 30;
  const std::vector levels = {0.05, 0.25, 0.5, 0.75, 0.95};
  AmountRecord record(form_at(levels));
  for (std::size_t step = 0; step < steps; ++step) {
    std::vector<double> quantiles = levels;
    for (double& value : quantiles)
      value = (step < true_steps ? 1 : width) * normal_quantile(value);
    const double shock = draw_normal(coins);
    for (std::size_t series = 0; series < kSeries; ++series)
      record.add(with_shock(coins, shock, 0.6), quantiles);
    record.frame().step_ends.push_back(static_cast<RowIndex>((step + 1) * kSeries));
  }
  return record;
}

OwnedRecord rounded_to_tenths(RandomStream& coins, std::size_t rows, double a, double b,
                              double shift) {
  OwnedRecord record;
  for (std::size_t row = 0; row < rows; ++row) {
    const double chance = draw_beta(coins, a, b);
    record.outcomes.push_back(draw_event(coins, chance));
    record.forecasts.push_back(std::round(10 * on_logit_scale(chance, 1, shift)) / 10);
  }
  return record;
}

}  // namespace forecheck
