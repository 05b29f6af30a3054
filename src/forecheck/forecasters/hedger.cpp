#include "forecheck/forecasters/hedger.hpp"

#include <cmath>
#include <string>

#include "forecheck/core/error.hpp"

namespace forecheck {

void Hedger::start(std::size_t /*horizon*/, std::size_t classes, RandomStream coins) {
  if (classes != 2) {
    throw InputError(
        "foster_vohra and defensive forecast two outcomes, not " + std::to_string(classes),
        "Use a binary nature, or another forecaster.");
  }
  coins_ = coins;
  forget();
  hedge_ = choose();
}

void Hedger::expected_forecast(std::span<double> forecast) const {
  forecast[0] = hedge_.chance_of_low * hedge_.low + (1 - hedge_.chance_of_low) * hedge_.high;
}

void Hedger::forecast(std::span<double> rows) {
  for (double& p : rows) p = coins_.uniform() < hedge_.chance_of_low ? hedge_.low : hedge_.high;
}

void Hedger::observe(const ResolvedStep& step) {
  bool learned = false;
  for (std::size_t row = 0; row < step.outcomes.size(); ++row) {
    if (std::isnan(step.forecasts[row])) continue;
    learn(step.forecasts[row], step.outcomes[row]);
    learned = true;
  }
  if (learned) hedge_ = choose();
}

}  // namespace forecheck
