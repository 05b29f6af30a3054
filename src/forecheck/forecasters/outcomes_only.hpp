#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "forecheck/core/forecaster.hpp"

namespace forecheck {

/// Lets an ordinary forecaster play a flattened nature, a turn a step. It is shown the outcomes and
/// not the state bits, for which this says 1/2.
class OutcomesOnly final : public Forecaster {
 public:
  OutcomesOnly(std::unique_ptr<Forecaster> inner, std::size_t state_bits)
      : inner_(std::move(inner)), turns_per_day_(1 + state_bits) {}

  void start(std::size_t horizon, std::size_t classes, RandomStream coins) override {
    turn_ = 0;
    inner_->start(horizon / turns_per_day_, classes, coins);
  }
  void expected_forecast(std::span<double> forecast) const override {
    forecast[0] = 0.5;
    if (turn_ == 0) inner_->expected_forecast(forecast);
  }
  void forecast(std::span<double> rows) override {
    rows[0] = 0.5;
    if (turn_ == 0) inner_->forecast(rows);
  }
  void observe(const ResolvedStep& step) override {
    if (turn_ == 0) inner_->observe(step);
    turn_ = (turn_ + 1) % turns_per_day_;
  }

 private:
  std::unique_ptr<Forecaster> inner_;
  std::size_t turns_per_day_;
  std::size_t turn_ = 0;
};

}  // namespace forecheck
