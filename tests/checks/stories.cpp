#include "stories.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>
#include <numeric>

#include "forecheck/stats/numerics/distributions.hpp"
#include "support/simulated.hpp"

namespace forecheck {
namespace {

using Coins = RandomStream&;
using Outcomes = std::vector<std::vector<double>>;

/// What is said of one row, and what is true of it: log odds, or a mean and a deviation.
struct Said {
  double truth;
  double forecast = truth;
  double spread = 1;
  double said_spread = spread;
  double baseline = kNoForecast;
};

struct Layout {
  std::size_t steps;
  std::size_t series = 1;
  bool of_amounts = false;
  double step_days = 1;
  std::size_t unseen = 0;  ///< Steps before the record begins.
};

double expit(double odds) { return 1 / (1 + std::exp(-odds)); }
double wave(double turns) { return std::sin(2 * std::numbers::pi * turns); }

void append(const Said& said, double outcome, OwnedRecord& record, std::vector<double>& numbers) {
  if (!record.kind.has_classes()) {
    record.amounts.outcomes.push_back(outcome);
    numbers.insert(numbers.end(), {said.forecast, said.said_spread});
    return;
  }
  record.forecasts.push_back(expit(said.forecast));
  record.outcomes.push_back(static_cast<Outcome>(outcome));
  if (!std::isnan(said.baseline)) record.baseline.push_back(expit(said.baseline));
}

Simulation play(
    Coins coins, Layout layout,
    const std::function<Said(std::size_t step, std::size_t series, const Outcomes&)>& say) {
  Simulation made{{.kind = layout.of_amounts ? Kind::amounts() : Kind::binary()}};
  OwnedRecord& record = made.record;
  std::vector<double> numbers;
  Outcomes outcomes(layout.series);
  for (std::size_t step = 0; step < layout.unseen + layout.steps; ++step) {
    for (std::size_t series = 0; series < layout.series; ++series) {
      const Said said = say(step, series, outcomes);
      const double y = outcomes[series].emplace_back(
          layout.of_amounts ? said.truth + said.spread * draw_normal(coins)
                            : draw_event(coins, expit(said.truth)));
      if (step < layout.unseen) continue;
      append(said, y, record, numbers);
      if (layout.series > 1) record.frame.series.push_back(static_cast<RowIndex>(series));
    }
    if (step >= layout.unseen)
      record.frame.days.push_back(layout.step_days * static_cast<double>(step));
  }
  if (layout.series > 1) make_steps(record, layout.series);
  made.forecasts = std::make_shared<AmountForecasts>(
      AmountForecasts{{Form::Type::kNormal, 2}, std::move(numbers)});
  if (layout.of_amounts) record.amounts.forecasts.all = made.forecasts.get();
  return made;
}

/// The rows depend only on their step.
Simulation by_step(Coins coins, Layout layout, const std::function<Said(double)>& say) {
  return play(coins, layout, [&](std::size_t step, std::size_t, const Outcomes&) {
    return say(static_cast<double>(step));
  });
}

Simulation months_end(Coins coins) {
  return by_step(coins, {1000}, [](double day) -> Said {
    const std::chrono::sys_days in_three_days{std::chrono::days(static_cast<int>(day) + 3)};
    return {unsigned{std::chrono::year_month_day(in_three_days).day()} <= 3 ? 1.5 : -1};
  });
}

Simulation office_hours(Coins coins) {
  return by_step(coins, {.steps = 1500, .step_days = 1.0 / 24}, [](double hour) -> Said {
    const bool is_open =
        std::abs(std::fmod(hour, 24) - 12.5) < 4 && std::fmod(hour / 24 + 3, 7) < 5;
    return {is_open ? 1.0 : -2.0};
  });
}

Simulation follower(Coins coins) {
  return play(coins, {200, 20},
              [](std::size_t step, std::size_t series, const Outcomes& y) -> Said {
                return {step == 0 ? 0 : 3 * y[(series + 7) % y.size()][step - 1] - 1.5};
              });
}

Simulation refills(Coins coins) {
  return play(coins, {730, 1, true}, [](std::size_t step, std::size_t, const Outcomes& y) -> Said {
    return {step == 0 || y[0].back() < 20 ? 100 : y[0].back() - 9};
  });
}

Simulation seasonal_naive(Coins coins) {
  std::vector<double> profiles(std::size_t{100} * 12);
  for (double& level : profiles) level = 3 * draw_normal(coins);
  return play(coins, {24, 100, true, 30.4, 12},
              [&](std::size_t step, std::size_t series, const Outcomes& y) -> Said {
                return {50 + profiles[12 * series + step % 12],
                        step < 12 ? 0 : y[series][step - 12]};
              });
}

Simulation fixed_scores(Coins coins) {
  std::vector<double> scores(400);
  for (double& score : scores) score = draw_normal(coins) - 1;
  return play(
      coins, {8, scores.size()},
      [&](std::size_t, std::size_t series, const Outcomes&) -> Said { return {scores[series]}; });
}

Simulation garch(Coins coins) {
  double variance = 1;
  return play(coins, {1500, 1, true},
              [&](std::size_t step, std::size_t, const Outcomes& y) -> Said {
                if (step > 0) variance = 0.03 + 0.85 * variance + 0.12 * std::pow(y[0].back(), 2);
                return {0, 0, std::sqrt(variance)};
              });
}

/// Holt and Winters' smoothing, on series of very different sizes.
Simulation smoothing_with_seasons(Coins coins) {
  struct State {
    double level;
    double trend;
    std::vector<double> season;
    double said = 0;
  };
  std::vector<State> states(10);
  for (double size = 1; State& state : states) {
    state = {50 * (size *= 2), 0, std::vector<double>(12)};
    for (double& part : state.season) part = 3 * size * draw_normal(coins);
  }
  return play(coins, {48, states.size(), true, 30.4, 12},
              [&](std::size_t step, std::size_t series, const Outcomes& y) -> Said {
                State& state = states[series];
                const double error = step == 0 ? 0 : y[series].back() - state.said;
                state.level += state.trend + 0.3 * error;
                state.trend = 0.9 * state.trend + 0.05 * error;
                state.season[(step + 11) % 12] += 0.3 * error;
                state.said = state.level + state.trend + state.season[step % 12];
                return {state.said, state.said, std::ldexp(2, static_cast<int>(series))};
              });
}

Simulation one_wild_forecast(Coins coins) {
  return by_step(coins, {500, 1, true}, [&](double step) -> Said {
    const double signal = draw_normal(coins);
    return {signal, step == 200 ? 999 : signal};
  });
}

Story signal_on(const char* name, Layout layout, double deviation, double power,
                double amplitude = 0, double period = 365.25) {
  const auto tell = [=](Coins coins) {
    return by_step(coins, layout, [&](double step) -> Said {
      return {amplitude * wave(step / period) + deviation * draw_normal(coins)};
    });
  };
  return {name, tell, power};
}

Story slow_signal(const char* name, Layout layout, double persistence, double power) {
  const auto tell = [=](Coins coins) {
    double signal = draw_normal(coins);
    return by_step(coins, layout, [&](double) -> Said {
      return {signal = persistence * signal +
                       std::sqrt(1 - persistence * persistence) * draw_normal(coins)};
    });
  };
  return {name, tell, power};
}

Simulation stations(Coins coins) {
  double weather = 0;
  return play(coins, {30, 20}, [&](std::size_t, std::size_t series, const Outcomes&) -> Said {
    if (series == 0) weather = draw_normal(coins);
    return {0.7 * weather + draw_normal(coins) + wave(static_cast<double>(series) / 7) / 2};
  });
}

Simulation a_week_ahead(Coins coins) {
  Simulation made = signal_on("", {700}, 1.1, 0).tell(coins);
  made.record.frame.timing.lead = 7;
  return made;
}

Simulation biased_amounts(Coins coins) {
  return by_step(coins, {200, 1, true}, [&](double) -> Said {
    const double signal = draw_normal(coins);
    return {signal, 3 * signal + 8, 1, 0.1};
  });
}

Simulation beyond_a_market(Coins coins) {
  return by_step(coins, {1000}, [&](double) -> Said {
    const double market = draw_normal(coins);
    const double own = 0.5 * draw_normal(coins);
    return {.truth = market + own, .forecast = own, .baseline = market};
  });
}

/// An AUC of 0.79, from a model that was trained on balanced classes.
Simulation rare_events(Coins coins) {
  return by_step(coins, {5000}, [&](double) -> Said {
    const double signal = 1.17 * draw_normal(coins);
    return {signal - 5.25, signal};
  });
}

Simulation volatility(Coins coins) {
  return by_step(coins, {1000, 1, true},
                 [&](double) -> Said { return {0, 0, std::exp(0.3 * draw_normal(coins))}; });
}

Simulation daily_anomaly(Coins coins) {
  double anomaly = 0;
  return play(coins, {1000, 1, true, 1.0 / 24},
              [&](std::size_t step, std::size_t, const Outcomes& y) -> Said {
                const auto cycle = [](std::size_t hour) {
                  return 8 * wave(static_cast<double>(hour) / 24);
                };
                if (step > 0) anomaly = y[0].back() - cycle(step - 1);
                return {cycle(step) + 0.7 * anomaly + draw_normal(coins)};
              });
}

Simulation promotions(Coins coins) {
  return by_step(coins, {730, 1, true}, [&](double day) -> Said {
    return {4 * wave(day / 7) + 2.0 * draw_event(coins, 0.1)};
  });
}

}  // namespace

std::vector<Story> ignorant_patterns() {
  const auto cycle = [](Coins coins) {
    return by_step(coins, {700},
                   [](double day) -> Said { return {std::fmod(day, 11) < 3 ? 1.5 : -1}; });
  };
  return {{"MonthsEnd", months_end},
          {"OfficeHours", office_hours},
          {"CycleOf11Days", cycle},
          {"OneSeriesFollowsAnother", follower},
          {"Refills", refills},
          {"SeasonalNaive", seasonal_naive},
          {"FixedScores", fixed_scores},
          {"Garch", garch},
          {"HoltWinters", smoothing_with_seasons}};
}

std::vector<Story> experts() {
  // A deviation of 1.15 in log odds is a Brier skill of 0.2.
  return {signal_on("OneSeason", {92}, 1.15, 0.8),
          signal_on("FortyRows", {40}, 1.15, 0.25),
          signal_on("ManyShortSeries", {8, 200}, 1.15, 0.8),
          signal_on("UnderAStrongSeason", {2000}, 0.7, 0.9, 3),
          slow_signal("SlowSignal", {700}, 0.9, 0.9),
          slow_signal("VerySlowSignalInAmounts", {700, 1, true}, 0.98, 0.4),
          {"TwentyStationsForAMonth", stations, 0.8},
          {"AWeekAhead", a_week_ahead, 0.8},
          {"BiasedAmounts", biased_amounts, 0.8},
          {"BeyondAMarket", beyond_a_market, 0.9},
          {"RareEvents", rare_events, 0.9},
          {"VolatilityAlone", volatility, 0.9},
          {"HalfOfTheAnomaly", daily_anomaly, 0.9},
          {"Promotions", promotions, 0.9},
          {"OneWildForecast", one_wild_forecast, 0.9}};
}

}  // namespace forecheck
