#pragma once

#include <cstddef>

#include "forecheck/core/forecaster.hpp"

namespace forecheck {

/// A random choice between two forecasts.
struct Hedge {
  double low = 0;
  double high = 0;
  double chance_of_low = 1;

  /// The choice under which a pull of `at_low` >= 0 and one of `at_high` <= 0 cancel on average.
  [[nodiscard]] static Hedge across(double low, double at_low, double high,
                                    double at_high) noexcept {
    return {low, high, at_low == 0 ? 1 : at_high / (at_high - at_low)};
  }
};

/// A binary forecaster that stays out of an opponent's reach by randomising.
class Hedger : public Forecaster {
 public:
  void start(std::size_t horizon, std::size_t classes, RandomStream coins) final;
  void expected_forecast(std::span<double> forecast) const final;
  void forecast(std::span<double> rows) final;
  void observe(const ResolvedStep& step) final;

 private:
  virtual void forget() = 0;
  virtual void learn(double forecast, Outcome outcome) = 0;
  [[nodiscard]] virtual Hedge choose() const = 0;

  RandomStream coins_;
  Hedge hedge_;
};

}  // namespace forecheck
