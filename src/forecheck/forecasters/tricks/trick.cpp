#include "forecheck/forecasters/tricks/trick.hpp"

#include <cmath>

namespace forecheck {
namespace {

/// Gives the last class a new probability. The others keep their proportions.
void say_of_last(std::span<double> forecast, double said) {
  const std::span<double> others = forecast.first(forecast.size() - 1);
  double total = 0;
  for (const double p : others) total += p;
  for (double& p : others) {
    p = (1 - said) * (total > 0 ? p / total : 1 / static_cast<double>(others.size()));
  }
  forecast.back() = said;
}

}  // namespace

void retell(Trick& trick, std::span<double> forecasts, std::span<const Outcome> outcomes) {
  const std::size_t width = forecasts.size() / outcomes.size();
  if (width == 1) {
    trick.retell(forecasts, outcomes);
    return;
  }
  trick.start(outcomes.size());
  for (std::size_t row = 0; row < outcomes.size(); ++row) {
    const std::span<double> forecast = forecasts.subspan(row * width, width);
    say_of_last(forecast, trick.say(forecast.back()));
    trick.learn(forecast.back(), outcomes[row] + 1U == width ? 1 : 0, 1);
  }
}

void Tricked::start(std::size_t horizon, std::size_t classes, RandomStream coins) {
  classes_ = classes;
  honest_->start(horizon, classes, coins);
  trick_->start(horizon);
  unresolved_.clear();
}

void Tricked::expected_forecast(std::span<double> forecast) const {
  honest_->expected_forecast(forecast);
  say_of_last(forecast, trick_->peek(forecast.back()));
}

void Tricked::forecast(std::span<double> rows) {
  const std::size_t width = forecast_width(classes_);
  honest_->forecast(rows);
  for (const double p : rows) unresolved_.push_back(p);
  for (std::size_t at = 0; at < rows.size(); at += width) {
    say_of_last(rows.subspan(at, width), trick_->say(rows[at + width - 1]));
  }
}

void Tricked::observe(const ResolvedStep& step) {
  const std::size_t width = forecast_width(classes_);
  resolved_.clear();
  for (const double p : step.forecasts) {
    resolved_.push_back(std::isnan(p) ? kNoForecast : unresolved_.front());
    unresolved_.pop_front();
  }
  honest_->observe({resolved_, step.outcomes});

  double events = 0;
  double rows = 0;
  double said = 0;
  for (std::size_t row = 0; row < step.outcomes.size(); ++row) {
    const double own = step.forecasts[(row + 1) * width - 1];
    if (std::isnan(own)) continue;
    if (rows > 0 && own != said)
      trick_->learn(said, std::exchange(events, 0), std::exchange(rows, 0));
    said = own;
    events += step.outcomes[row] + 1U == classes_ ? 1 : 0;
    rows += 1;
  }
  if (rows > 0) trick_->learn(said, events, rows);
}

}  // namespace forecheck
