#include "forecheck/checks/calibration.hpp"

#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

CalibrationCheck::CalibrationCheck(double level) : threshold_(-std::log(require_level(level))) {}

Verdict CalibrationCheck::judge(Figures& figures, RandomStream& /*coins*/) {
  Verdict verdict = verdict_on(figures);
  verdict.vacuous = verdict.passed && figures.calibration_reach(threshold_) < threshold_;
  return verdict;
}

Verdict CalibrationCheck::verdict_on(Figures& figures) const {
  const double log_e = figures.calibration().evidence.log_e;
  return {.passed = log_e < threshold_,
          .statistic = log_e,
          .threshold = threshold_,
          .meaning = "No miscalibration found; a forecaster with no knowledge can achieve this."};
}

}  // namespace forecheck
