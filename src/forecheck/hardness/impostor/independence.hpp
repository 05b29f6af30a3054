#pragma once

#include "forecheck/checks/check.hpp"

namespace forecheck::hardness {

/// Asks whether the outcomes look like independent draws from their forecasts, by their total,
/// their correlation at lag 1, and their totals in eight blocks. With `spot_check` it also tests
/// the total on a random half of the days. The statistic is the smallest of these p-values, which
/// are normal approximations, and it has to be above `each`.
class IndependenceCheck final : public Check {
 public:
  explicit IndependenceCheck(double each = 0.01, bool spot_check = false);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  double each_;
  bool spot_check_;
};

}  // namespace forecheck::hardness
