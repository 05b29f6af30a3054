#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/natures/amount_nature.hpp"

namespace forecheck {

/// One game on amounts. A nature never sees a forecast, so all its outcomes are drawn first.
class AmountGame {
 public:
  void deal(const QuantileNature& nature, std::size_t days, RandomStream coins);
  /// Takes real outcomes, which have no truth.
  void deal(std::span<const double> outcomes, std::vector<double> levels);

  [[nodiscard]] std::span<const double> outcomes() const noexcept { return outcomes_; }
  [[nodiscard]] const std::vector<double>& truth() const noexcept { return truth_; }
  [[nodiscard]] std::vector<double> forecasts_of(const AmountForecaster& forecaster,
                                                 RandomStream coins) const;
  /// It lasts until the next is asked for, and no longer than the quantiles.
  [[nodiscard]] Record record(std::span<const double> quantiles);

  /// The mean width of the widest interval, over the truth's. Where the levels are all on one side,
  /// it is how far the last lies beyond the true median: the capital that it asks for. Empty if the
  /// truth's is 0.
  [[nodiscard]] std::optional<double> relative_size(std::span<const double> quantiles) const;

 private:
  std::vector<double> outcomes_;
  std::vector<double> truth_;
  std::vector<AmountNature::State> states_;
  AmountForecasts stated_;
};

/// Whether they lie on both sides of the median.
[[nodiscard]] inline bool make_an_interval(std::span<const double> levels) {
  return levels.front() < 0.5 && levels.back() > 0.5;
}

}  // namespace forecheck
