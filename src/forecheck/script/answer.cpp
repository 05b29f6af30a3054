#include "forecheck/script/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/error.hpp"
#include "forecheck/core/stopping.hpp"

namespace forecheck::script {

std::string read_forecast(std::span<const double> given, std::size_t classes,
                          std::vector<double>& forecast) {
  if (given.size() != classes && given.size() != forecast_width(classes)) {
    return classes == 2 ? "a forecast has to be one number, the event's probability"
                        : fmt::format("a forecast has to be a list of {} numbers", classes);
  }
  double sum = 0;
  for (const double p : given) {
    if (std::isnan(p) || p < 0 || p > 1) {
      return fmt::format("{} is not a probability between 0 and 1", p);
    }
    sum += p;
  }
  if (given.size() == 1) sum = 1;
  constexpr double kRounding = 1e-4;  // Enough for a list printed with six decimals.
  if (std::abs(sum - 1) > kRounding) return fmt::format("the probabilities sum to {}, not 1", sum);
  forecast.clear();
  for (const double p : given.last(forecast_width(classes))) forecast.push_back(p / sum);
  return "";
}

void AskedForecaster::start(std::size_t horizon, std::size_t classes, RandomStream coins) {
  horizon_ = horizon;
  day_ = 1;
  answer_.forecast.assign(forecast_width(classes), 1 / static_cast<double>(classes));
  answer_.expected = answer_.forecast;
  begin(horizon, classes, coins);
  ask(day_, 0, answer_);
}

void AskedForecaster::expected_forecast(std::span<double> forecast) const {
  if (answer_.hides_expected) {
    throw InputError(
        "this source reads the expected forecast, and the script tossed coins without giving it",
        "Return it second: return forecast, expected.");
  }
  std::ranges::copy(answer_.expected, forecast.begin());
}

void AskedForecaster::forecast(std::span<double> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = answer_.forecast[i % answer_.forecast.size()];
  }
}

void AskedForecaster::observe(const ResolvedStep& step) {
  for (const Outcome outcome : step.outcomes) {
    stop_if_asked();
    if (day_++ != horizon_) ask(day_, outcome, answer_);  // Nobody is asked about the day after.
  }
}

}  // namespace forecheck::script
