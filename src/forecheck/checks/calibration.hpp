#pragma once

#include "forecheck/checks/check.hpp"
#include "forecheck/checks/check_table.hpp"

namespace forecheck {

/// Passes unless the calibration bets reach 1 / level: on the whole record, from some step on, or
/// in some subgroup, as `fault` says. The statistic is ln E. A pass is vacuous if odds that were 4
/// times too high, or too low, would be expected to pass too.
class CalibrationCheck final : public Check {
 public:
  explicit CalibrationCheck(double level = kDefaultLevel, Claim fault = Claim::kMiscalibration);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
  [[nodiscard]] bool passes(Figures& figures, RandomStream& coins) override;
  /// The same, without asking whether a pass is vacuous.
  [[nodiscard]] Verdict verdict_on(Figures& figures) const;

 private:
  double threshold_;
  Claim fault_;
};

/// The ln E that such odds would be expected to bring: on every row or, for subgroups, on a quarter
/// of them. It may stop at anything above `enough`.
[[nodiscard]] double reach_of_bets(Figures& figures, Claim fault, double enough);

}  // namespace forecheck
