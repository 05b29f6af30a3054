#pragma once

#include <utility>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/stated.hpp"

namespace forecheck {

/// A record of amounts, made row by row. Its view lasts until it is changed or moved.
class AmountRecord {
 public:
  explicit AmountRecord(Form form) : stated_{std::move(form), {}} {}

  void add(double amount, const std::vector<double>& forecast) {
    record_.forecasts.push_back(static_cast<double>(record_.amounts.size()));
    record_.outcomes.push_back(0);
    record_.amounts.push_back(amount);
    numbers_.insert(numbers_.end(), forecast.begin(), forecast.end());
  }

  [[nodiscard]] OwnedFrame& frame() { return record_.frame; }

  [[nodiscard]] Record view() {
    stated_.numbers = {numbers_, nullptr};
    record_.stated = &stated_;
    return record_.view();
  }

 private:
  OwnedRecord record_{Kind::amounts()};
  Stated stated_;
  std::vector<double> numbers_;
};

}  // namespace forecheck
