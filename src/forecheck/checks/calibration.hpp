#pragma once

#include "forecheck/checks/check.hpp"

namespace forecheck {

/// Passes unless the calibration e-process reaches 1 / level. The statistic is ln E. A pass is
/// vacuous if odds that were 4 times too high, or too low, would be expected to pass too.
class CalibrationCheck final : public Check {
 public:
  explicit CalibrationCheck(double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
  /// The same, without asking whether a pass is vacuous.
  [[nodiscard]] Verdict verdict_on(Figures& figures) const;

 private:
  double threshold_;
};

}  // namespace forecheck
