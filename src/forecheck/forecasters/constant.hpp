#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/error.hpp"
#include "forecheck/core/forecaster.hpp"

namespace forecheck {

/// Says the same every day.
class Constant final : public DeterministicForecaster {
 public:
  /// forecast_width(classes) numbers.
  explicit Constant(std::vector<double> forecast) : forecast_(std::move(forecast)) {}

  void expected_forecast(std::span<double> forecast) const override {
    std::ranges::copy(forecast_, forecast.begin());
  }
  void observe(const ResolvedStep& /*step*/) override {}

 private:
  void reset(std::size_t /*horizon*/, std::size_t classes) override {
    if (forecast_width(classes) == forecast_.size()) return;
    throw InputError("the constant forecast does not suit a nature with " +
                         std::to_string(classes) + " outcomes",
                     "Give p a list with a probability for each outcome.");
  }

  std::vector<double> forecast_;
};

}  // namespace forecheck
