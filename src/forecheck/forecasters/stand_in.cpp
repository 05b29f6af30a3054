#include "forecheck/forecasters/stand_in.hpp"

#include <algorithm>

#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {

std::vector<double> stand_in(Forecaster& forecaster, const Record& record, RandomStream coins) {
  const std::size_t width = record.width();
  std::vector<double> forecasts(record.forecasts.size());
  const auto rows_of = [&](std::size_t first, std::size_t end) {
    return std::span(forecasts).subspan(first * width, (end - first) * width);
  };
  // A forecaster never forgets, so at each step it may know only what every later row's did.
  std::vector<std::size_t> known(record.frame.known_steps.empty() ? 0 : record.steps());
  for (std::size_t step = known.size(), least = SIZE_MAX; step-- > 0;) {
    for (std::size_t row = record.step_begin(step); row < record.step_begin(step + 1); ++row) {
      known[step] = least = std::min<std::size_t>(least, record.frame.known_steps[row]);
    }
  }
  forecaster.start(record.rows(), record.kind.classes, coins);
  for (std::size_t step = 0, seen = 0; step < record.steps(); ++step) {
    for (; seen < known_at(step, record.frame.timing, known.empty() ? step : known[step]); ++seen) {
      const std::size_t first = record.step_begin(seen);
      const std::size_t end = record.step_begin(seen + 1);
      forecaster.observe({rows_of(first, end), record.outcomes.subspan(first, end - first)});
    }
    const std::size_t end = record.step_begin(step + 1);
    forecaster.forecast(rows_of(record.step_begin(step), end));
    for (std::size_t row = record.step_begin(step); row < end; ++row) {
      if (!record.has_forecast(row)) std::ranges::fill(rows_of(row, row + 1), kNoForecast);
    }
  }
  return forecasts;
}

}  // namespace forecheck
