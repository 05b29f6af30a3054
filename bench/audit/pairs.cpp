// Comparisons of simulated forecasters whose rows are already in memory.

#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <vector>

#include "forecheck/compare/compare.hpp"
#include "forecheck/core/random.hpp"

namespace forecheck {
namespace {

/// The arguments are the forecasters, the events, and the percentage that each one skips.
Dataset tournament(const benchmark::State& state) {
  Dataset dataset;
  dataset.labels = {"0", "1"};
  Panel& panel = dataset.panels.emplace_back();
  panel.forecasters.resize(state.range(0));
  std::vector<Outcome> outcomes;
  std::vector<std::vector<double>> forecasts(state.range(0));
  RandomStream coins(1, Purpose::kSource);
  for (std::int64_t event = 0; event < state.range(1); ++event) {
    const double p = 0.1 + 0.8 * coins.uniform();
    outcomes.push_back(coins.draw({&p, 1}));
    for (std::size_t i = 0; i < forecasts.size(); ++i) {
      const bool skips = static_cast<std::int64_t>(coins.below(100)) < state.range(2);
      forecasts[i].push_back(skips ? kNoForecast : p + 0.2 * (coins.uniform() - 0.5));
      panel.forecasters[i].without_forecast += skips ? 1 : 0;
    }
  }
  panel.outcomes = outcomes;
  for (std::size_t i = 0; i < forecasts.size(); ++i) panel.forecasters[i].forecasts = forecasts[i];
  return dataset;
}

void count_pairs(benchmark::State& state) {
  const std::int64_t pairs = state.range(0) * (state.range(0) - 1) / 2;
  state.SetItemsProcessed(state.iterations() * pairs * state.range(1));
}

/// The peer: one pair's 32 bets and nothing else, written plainly for one thread.
void plain_pair(benchmark::State& state) {
  const Dataset dataset = tournament(state);
  const Panel& panel = dataset.panels.front();
  while (state.KeepRunning()) {
    std::array<double, 32> log_wealth{};
    for (std::size_t row = 0; row < panel.outcomes.size(); ++row) {
      const double own = panel.outcomes[row] - panel.forecasters[0].forecasts[row];
      const double rival = panel.outcomes[row] - panel.forecasters[1].forecasts[row];
      double bet = 14.4 * (rival * rival - own * own);
      for (std::size_t j = 0; j < log_wealth.size(); j += 2, bet /= 2) {
        if (bet > -1) log_wealth[j] += std::log(1 + bet);
        if (bet < 1) log_wealth[j + 1] += std::log(1 - bet);
      }
    }
    benchmark::DoNotOptimize(log_wealth);
  }
  count_pairs(state);
}

void all_pairs(benchmark::State& state) {
  const Dataset dataset = tournament(state);
  while (state.KeepRunning()) benchmark::DoNotOptimize(compare_dataset(dataset, {}));
  count_pairs(state);
}

BENCHMARK(plain_pair)->Args({2, 100'000, 0})->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(all_pairs)
    ->Args({2, 10'000'000, 0})
    ->Args({50, 100'000, 0})
    ->Args({50, 100'000, 20})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace forecheck
