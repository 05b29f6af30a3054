#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck::script {

/// Turns the numbers that a user's code gave into a forecast of forecast_width(classes) numbers.
/// Returns what is wrong with them, or nothing.
[[nodiscard]] std::string read_forecast(std::span<const double> given, std::size_t classes,
                                        std::vector<double>& forecast);

struct Answer {
  std::vector<double> forecast;
  std::vector<double> expected;  ///< Its mean before the day's coins.
  bool hides_expected = false;   ///< It tossed coins, and did not give that mean.
};

/// Returns what is wrong with a line that a program answered, or nothing.
[[nodiscard]] std::string read_answer(std::string_view line, std::size_t classes, Answer& answer);

/// A forecaster that is a user's code. It is asked exactly once a day, in order, so it plays games
/// but cannot stand in on a record with a lead.
class AskedForecaster : public Forecaster {
 public:
  void start(std::size_t horizon, std::size_t classes, RandomStream coins) final;
  void expected_forecast(std::span<double> forecast) const final;
  void forecast(std::span<double> rows) final;
  void observe(const ResolvedStep& step) final;

 private:
  virtual void begin(std::size_t horizon, std::size_t classes, RandomStream coins) = 0;
  /// `last` is yesterday's outcome, and means nothing on day 1.
  virtual void ask(std::size_t day, Outcome last, Answer& answer) = 0;

  std::size_t horizon_ = 0;
  std::size_t day_ = 0;
  Answer answer_;
};

/// A nature that is a user's code: a forecaster without coins whose forecasts come true.
class AskedNature final : public Nature {
 public:
  AskedNature(std::unique_ptr<AskedForecaster> forecaster, std::size_t classes)
      : forecaster_(std::move(forecaster)), classes_(classes) {}

  [[nodiscard]] std::size_t classes() const override { return classes_; }
  void start(std::size_t horizon) override { forecaster_->start(horizon, classes_, {}); }
  void distribution(std::span<double> next) const override { forecaster_->expected_forecast(next); }
  void observe(Outcome outcome) override { forecaster_->observe({{}, {&outcome, 1}}); }

 private:
  std::unique_ptr<AskedForecaster> forecaster_;
  std::size_t classes_;
};

}  // namespace forecheck::script
