#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/forecasters/class_counts.hpp"

namespace forecheck {

/// Forecasts how often each class has happened within 15 days of this time of year.
class Climatology final : public DeterministicForecaster {
 public:
  /// Each step's date, which must outlive it. Without them, a step is a day.
  explicit Climatology(std::span<const double> days = {}) : days_(days) {}

  void expected_forecast(std::span<double> forecast) const override {
    by_day_[day_of_year(forecast_steps_)].write_frequencies(forecast);
  }
  void forecast(std::span<double> rows) override {
    DeterministicForecaster::forecast(rows);
    ++forecast_steps_;
  }
  void observe(const ResolvedStep& step) override {
    const std::size_t first = day_of_year(observed_steps_++) + kYear - kReach;
    for (std::size_t i = 0; i <= 2 * kReach; ++i) by_day_[(first + i) % kYear].add(step.outcomes);
  }

 private:
  static constexpr std::size_t kYear = 365;
  static constexpr std::size_t kReach = 15;

  void reset(std::size_t /*horizon*/, std::size_t classes) override {
    by_day_.assign(kYear, ClassCounts(classes));
    forecast_steps_ = observed_steps_ = 0;
  }

  [[nodiscard]] std::size_t day_of_year(std::size_t step) const noexcept {
    if (step >= days_.size()) return step % kYear;
    const double years = days_[step] / 365.25;
    return static_cast<std::size_t>((years - std::floor(years)) * kYear) % kYear;
  }

  std::span<const double> days_;
  std::vector<ClassCounts> by_day_;
  std::size_t forecast_steps_ = 0;
  std::size_t observed_steps_ = 0;
};

}  // namespace forecheck
