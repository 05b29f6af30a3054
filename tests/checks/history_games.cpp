#include "checks/history_games.hpp"

#include <cmath>
#include <numbers>

#include "support/simulated.hpp"

namespace forecheck {
namespace {

constexpr double kSwitch = 0.02;
constexpr std::array kRegimeRates = {0.1, 0.7};

struct Weather {
  double logit = 0;
  std::size_t regime = 0;
  std::size_t last_three = 0;

  double next_chance(Climate climate, double day, double days, RandomStream& coins) {
    constexpr std::array kOrder3 = {0.1, 0.7, 0.4, 0.2, 0.8, 0.3, 0.6, 0.9};
    const double season = 0.4 + 0.3 * std::sin(2 * std::numbers::pi * day / 365);
    const auto last = static_cast<double>(last_three % 2);
    switch (climate) {
      case Climate::kIid:
        return 0.3;
      case Climate::kRare:
        return 0.02;
      case Climate::kMarkov1:
        return 0.2 + 0.5 * last;
      case Climate::kMarkov3:
        return kOrder3[last_three];
      case Climate::kDrift:
        logit += 0.05 * draw_normal(coins);
        return on_logit_scale(0.5, 1, logit);
      case Climate::kSeasonal:
        return season;
      case Climate::kTrend:
        return 0.1 + 0.7 * day / days;
      case Climate::kRegimes:
        regime ^= draw_event(coins, kSwitch);
        return kRegimeRates[regime];
      case Climate::kSeasonalPersistent:
        break;
    }
    return 0.7 * season + 0.3 * last;
  }
};

}  // namespace

std::vector<Outcome> draw_outcomes(Climate climate, std::size_t days, RandomStream& coins) {
  Weather weather{.regime = coins.below(2)};
  std::vector<Outcome> outcomes(days);
  for (std::size_t day = 0; day < days; ++day) {
    outcomes[day] = draw_event(coins, weather.next_chance(climate, static_cast<double>(day),
                                                          static_cast<double>(days), coins));
    weather.last_three = (2 * weather.last_three + outcomes[day]) % 8;
  }
  return outcomes;
}

std::vector<double> learn(Learner learner, std::span<const Outcome> outcomes) {
  // Each counts what followed its context, and may let old counts fade.
  struct Habit {
    std::size_t contexts;
    double memory;
  };
  constexpr std::array<Habit, kLearners.size()> kHabits = {
      {{1, 1}, {2, 1}, {8, 1}, {1, 0.95}, {2, 0.97}}};
  const auto [contexts, memory] = kHabits[static_cast<std::size_t>(learner)];
  std::vector<double> events(contexts);
  std::vector<double> rows(contexts);
  std::vector<double> forecasts;
  std::size_t context = 0;
  for (const Outcome outcome : outcomes) {
    forecasts.push_back((events[context] + 0.5) / (rows[context] + 1));
    events[context] = memory * events[context] + outcome;
    rows[context] = memory * rows[context] + 1;
    context = (2 * context + outcome) % contexts;
  }
  return forecasts;
}

std::vector<double> filter_regimes(std::span<const Outcome> outcomes) {
  std::vector<double> forecasts;
  double wet = 0.5;
  for (const Outcome outcome : outcomes) {
    const double p = forecasts.emplace_back(wet * kRegimeRates[1] + (1 - wet) * kRegimeRates[0]);
    wet *= outcome == 1 ? kRegimeRates[1] / p : (1 - kRegimeRates[1]) / (1 - p);
    wet = wet * (1 - kSwitch) + (1 - wet) * kSwitch;
  }
  return forecasts;
}

}  // namespace forecheck
