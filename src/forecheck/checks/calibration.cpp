#include "forecheck/checks/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

CalibrationCheck::CalibrationCheck(double level, Claim fault)
    : threshold_(-std::log(require_level(level))), fault_(fault) {}

Verdict CalibrationCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  Verdict verdict = verdict_on(figures);
  verdict.vacuous = verdict.passed && reach_of_bets(figures, fault_, threshold_) < threshold_;
  return verdict;
}

bool CalibrationCheck::passes(Figures& figures, RandomStream& /*coins*/) {
  const bool is_plain = fault_ == Claim::kMiscalibration && !figures.step_weights().cautious();
  return (is_plain && figures.own().most_calibration_log_e() < threshold_) ||
         verdict_on(figures).passed;
}

Verdict CalibrationCheck::verdict_on(Figures& figures) const {
  double log_e = 0;
  if (fault_ == Claim::kMiscalibration) log_e = figures.calibration().evidence.log_e;
  if (fault_ == Claim::kInstability) log_e = figures.stability().evidence.log_e;
  if (fault_ == Claim::kFailingSubgroup) log_e = figures.subgroups().log_e;
  return {.passed = log_e < threshold_,
          .statistic = log_e,
          .threshold = threshold_,
          .meaning = "No miscalibration found; a forecaster with no knowledge can achieve this."};
}

double reach_of_bets(Figures& figures, Claim fault, double enough) {
  // On a fault that is there from the start, the restarted bets win about what the plain ones do.
  if (fault != Claim::kFailingSubgroup) return figures.calibration_reach(enough);
  constexpr double kParts = 4;
  const double cost = std::log(
      static_cast<double>(kLargerStakes * std::max<std::size_t>(1, figures.subgroups().tested)));
  return figures.calibration_reach(kParts * (enough + cost)) / kParts - cost;
}

}  // namespace forecheck
