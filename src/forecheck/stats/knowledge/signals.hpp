#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/amounts/forecast.hpp"

// The few numbers that stand for a forecast of any kind in the test of knowledge.
namespace forecheck::copy {

/// A record's classes as a few events: each alone or, where they are many, four pools.
class EventSignals {
 public:
  explicit EventSignals(Kind kind) : classes_(kind.classes) {}

  [[nodiscard]] std::size_t size() const noexcept {
    return classes_ == 2 ? 1 : std::min(classes_, kPools);
  }
  [[nodiscard]] double happened(Outcome outcome, std::size_t event) const noexcept {
    return (classes_ == 2 ? outcome == 1 : outcome % kPools == event) ? 1 : 0;
  }
  [[nodiscard]] double chance(std::span<const double> column, std::size_t row,
                              std::size_t event) const noexcept {
    if (classes_ == 2) return column[row];
    double sum = 0;
    for (std::size_t k = event; k < classes_; k += kPools) sum += column[row * classes_ + k];
    return sum;
  }
  /// The event with the highest mean forecast, which the others are set against. Of a lone event,
  /// it is size().
  [[nodiscard]] std::size_t likeliest(const Record& scored) const {
    if (classes_ == 2) return 1;
    std::array<double, kPools> sums{};
    for (std::size_t i = 0; i < scored.forecasts.size(); ++i)
      sums[i % classes_ % kPools] += scored.forecasts[i];
    return std::ranges::max_element(sums) - sums.begin();
  }

 private:
  static constexpr std::size_t kPools = 4;
  std::size_t classes_;
};

/// A forecast of an amount as its centre and its spread.
class AmountSignals {
 public:
  /// Amounts are taken times `sign`.
  explicit AmountSignals(const Stated& stated, double sign = 1) : forecast_(stated), sign_(sign) {}

  /// The mean of three quantiles, since an ensemble's median is noisy.
  [[nodiscard]] double centre(double place) {
    forecast_.at(place);
    return sign_ * (forecast_.quantile(0.25) + forecast_.quantile(0.5) + forecast_.quantile(0.75)) /
           3;
  }
  [[nodiscard]] double spread(double place) {
    forecast_.at(place);
    return forecast_.quantile(0.9) - forecast_.quantile(0.1);
  }

  /// For a lone quantile, whether it rises or falls with the spread. Otherwise 0.
  [[nodiscard]] double side() const noexcept {
    const Form& form = forecast_.form();
    if (!form.is_value_at_risk()) return 0;
    return form.levels[0] > 0.5 ? sign_ : -sign_;
  }

 private:
  amount::Forecast forecast_;
  double sign_;
};

}  // namespace forecheck::copy
