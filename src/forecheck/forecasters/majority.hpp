#pragma once

#include "forecheck/core/forecaster.hpp"
#include "forecheck/forecasters/class_counts.hpp"

namespace forecheck {

/// Is certain of the class that has been commonest so far.
class Majority final : public DeterministicForecaster {
 public:
  void expected_forecast(std::span<double> forecast) const override {
    const std::size_t first = forecast.size() == 1 ? 1 : 0;
    const std::size_t commonest = counts_.commonest();
    for (std::size_t k = 0; k < forecast.size(); ++k) forecast[k] = first + k == commonest ? 1 : 0;
  }
  void observe(const ResolvedStep& step) override { counts_.add(step.outcomes); }

 private:
  void reset(std::size_t /*horizon*/, std::size_t classes) override {
    counts_ = ClassCounts(classes);
  }

  ClassCounts counts_;
};

}  // namespace forecheck
