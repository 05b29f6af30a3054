// The audit's statistics on 10^7 simulated rows that are already in memory.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "forecheck/checks/figures.hpp"
#include "forecheck/checks/findings.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/random.hpp"

namespace forecheck {
namespace {

/// The truth follows a season and the last outcome, so that the blend solver has work to do.
const OwnedRecord& long_record() {
  static const OwnedRecord simulated = [] {
    OwnedRecord record;
    RandomStream coins(1, Purpose::kSource);
    Outcome last = 0;
    for (int row = 0; row < 10'000'000; ++row) {
      const double p = 0.15 + 0.15 * std::sin(row / 58.0) + 0.2 * last + 0.4 * coins.uniform();
      last = coins.draw({&p, 1});
      record.forecasts.push_back(p);
      record.outcomes.push_back(last);
    }
    return record;
  }();
  return simulated;
}

template <class Job>
void measure(benchmark::State& state, const Job& job) {
  const Record record = long_record().view();
  while (state.KeepRunning()) {
    Figures figures(record);
    benchmark::DoNotOptimize(job(figures));
  }
}

/// The peer: the least that any likelihood test must do, written plainly for one thread.
void plain_log_score(benchmark::State& state) {
  measure(state, [](Figures& figures) {
    const Record& record = figures.record();
    double sum = 0;
    for (std::size_t row = 0; row < record.rows(); ++row) {
      sum += std::log(probability_of(record.forecast(row), record.outcomes[row]));
    }
    return sum;
  });
}

void all_scores(benchmark::State& state) {
  measure(state, [](Figures& figures) { return *Scores::of(figures)["mcb"]; });
}

void knowledge_test(benchmark::State& state) {
  measure(state, [](Figures& figures) { return figures.knowledge_log_e(Rung::kHeadline); });
}

void calibration_test(benchmark::State& state) {
  measure(state, [](Figures& figures) { return figures.calibration().evidence.log_e; });
}

/// With a row a step, or with many.
void stable_test(benchmark::State& state) {
  Record record = long_record().view();
  std::vector<RowIndex> ends;
  const auto rows_a_step = static_cast<RowIndex>(state.range(0));
  for (RowIndex end = rows_a_step; rows_a_step > 1 && end <= record.rows(); end += rows_a_step)
    ends.push_back(end);
  record.frame.step_ends = ends;
  while (state.KeepRunning()) benchmark::DoNotOptimize(Figures(record).stability().evidence.log_e);
}

BENCHMARK(stable_test)->Arg(1)->Arg(1000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(plain_log_score)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(all_scores)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(knowledge_test)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(calibration_test)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace forecheck
