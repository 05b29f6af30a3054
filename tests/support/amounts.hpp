#pragma once

#include <utility>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/owned_record.hpp"

namespace forecheck {

/// A record of amounts, made row by row. Its view lasts until it is changed or moved.
class AmountRecord {
 public:
  explicit AmountRecord(Form form) : forecasts_{std::move(form), {}} {}

  void add(double amount, const std::vector<double>& forecast) {
    record_.amounts.outcomes.push_back(amount);
    numbers_.insert(numbers_.end(), forecast.begin(), forecast.end());
  }

  [[nodiscard]] OwnedFrame& frame() { return record_.frame; }

  [[nodiscard]] Record view() {
    forecasts_.numbers = {numbers_, nullptr};
    record_.amounts.forecasts.all = &forecasts_;
    return record_.view();
  }

 private:
  OwnedRecord record_{Kind::amounts()};
  AmountForecasts forecasts_;
  std::vector<double> numbers_;
};

}  // namespace forecheck
