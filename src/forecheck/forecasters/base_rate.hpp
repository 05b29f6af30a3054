#pragma once

#include "forecheck/core/forecaster.hpp"
#include "forecheck/forecasters/class_counts.hpp"

namespace forecheck {

/// Forecasts how often each class has happened so far.
class BaseRate final : public DeterministicForecaster {
 public:
  void expected_forecast(std::span<double> forecast) const override {
    counts_.write_frequencies(forecast);
  }
  void observe(const ResolvedStep& step) override { counts_.add(step.outcomes); }

 private:
  void reset(std::size_t /*horizon*/, std::size_t classes) override {
    counts_ = ClassCounts(classes);
  }

  ClassCounts counts_;
};

}  // namespace forecheck
