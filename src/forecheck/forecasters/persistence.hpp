#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/forecasters/class_counts.hpp"

namespace forecheck {

/// Forecasts how often each class has followed the last `order` outcomes that it knows. A step of
/// several rows counts as its commonest outcome.
class Persistence final : public DeterministicForecaster {
 public:
  explicit Persistence(std::size_t order = 1) : order_(order) {}

  void expected_forecast(std::span<double> forecast) const override;
  void forecast(std::span<double> rows) override;
  void observe(const ResolvedStep& step) override;

 private:
  void reset(std::size_t horizon, std::size_t classes) override;

  std::size_t order_;
  std::size_t classes_ = 2;
  std::vector<ClassCounts> after_context_;
  ClassCounts last_step_;
  std::size_t context_ = 0;
  std::deque<std::size_t> unresolved_;  ///< The contexts of steps forecast but not yet observed.
};

}  // namespace forecheck
