#pragma once

#include <memory>
#include <string>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"

namespace forecheck {

/// A nature's own forecaster. A nature is a function of the public history, so it runs a copy.
class Truth final : public DeterministicForecaster {
 public:
  explicit Truth(std::unique_ptr<Nature> nature) : nature_(std::move(nature)) {}

  void expected_forecast(std::span<double> forecast) const override {
    nature_->distribution(forecast);
  }
  void observe(const ResolvedStep& step) override {
    for (const Outcome outcome : step.outcomes) nature_->observe(outcome);
  }

 private:
  void reset(std::size_t horizon, std::size_t classes) override {
    if (classes != nature_->classes()) {
      throw InputError("this forecaster is for " + std::to_string(nature_->classes()) + " outcomes",
                       "Play it against a nature with that many.");
    }
    nature_->start(horizon);
  }

  std::unique_ptr<Nature> nature_;
};

}  // namespace forecheck
