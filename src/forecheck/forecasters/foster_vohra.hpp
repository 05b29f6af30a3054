#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/forecasters/hedger.hpp"

namespace forecheck {

/// Drives its binned calibration error to 0 on any outcomes, knowing nothing (Foster and Vohra
/// 1998; this form is Foster's, 1999). It keeps the sum of y - p at each point of a grid, and
/// hedges between neighbours where that sum changes sign.
class FosterVohra final : public Hedger {
 public:
  /// It forecasts multiples of 1 / grid.
  explicit FosterVohra(std::size_t grid = 10);

 private:
  void forget() override;
  void learn(double forecast, Outcome outcome) override;
  [[nodiscard]] Hedge choose() const override;

  double grid_;
  std::vector<double> residuals_;
};

}  // namespace forecheck
