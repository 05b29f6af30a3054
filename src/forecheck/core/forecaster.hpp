#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "forecheck/core/random.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// What a forecaster learns when a step resolves.
struct ResolvedStep {
  std::span<const double> forecasts;  ///< Its own; kNoForecast on rows that were not scored.
  std::span<const Outcome> outcomes;
};

/// Forecasts, then observes. It sees neither a nature nor a future outcome.
///
/// Each step gets one forecast() and one observe(), both in time order. In a game a step is one
/// day; on a real record it may hold several rows, and observe() may lag by the lead.
class Forecaster {
 public:
  virtual ~Forecaster() = default;

  /// Forgets any earlier game. Throws InputError if it cannot forecast that many classes.
  virtual void start(std::size_t horizon, std::size_t classes, RandomStream coins) = 0;

  /// For each row of the next step: forecast_width(classes) numbers.
  virtual void forecast(std::span<double> rows) = 0;

  virtual void observe(const ResolvedStep& step) = 0;

  /// The mean of the next forecast, before its coins are drawn.
  virtual void expected_forecast(std::span<double> forecast) const = 0;
};

/// A forecaster of amounts, in a game. It writes each day's quantiles from the outcomes of earlier
/// days alone, which a test holds every one to. It keeps no state, so threads may share it.
using AmountForecaster = std::function<void(std::span<const double> outcomes, RandomStream coins,
                                            std::span<double> quantiles)>;

/// A forecaster without coins: it says its expected forecast on every row of a step.
class DeterministicForecaster : public Forecaster {
 public:
  void start(std::size_t horizon, std::size_t classes, RandomStream /*coins*/) final {
    width_ = forecast_width(classes);
    reset(horizon, classes);
  }

  void forecast(std::span<double> rows) override {
    expected_forecast(rows.first(width_));
    for (std::size_t i = width_; i < rows.size(); ++i) rows[i] = rows[i - width_];
  }

 private:
  virtual void reset(std::size_t horizon, std::size_t classes) = 0;

  std::size_t width_ = 1;
};

}  // namespace forecheck
