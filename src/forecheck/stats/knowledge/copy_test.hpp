#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/stats/knowledge/covariate.hpp"
#include "forecheck/stats/knowledge/past.hpp"

// A forecaster who knows nothing is, but for its coins, a function of public information. So a copy
// learns that function from the forecasts, and the test asks whether what the copy misses predicts
// the outcomes. No test can be proved to stop everyone (Chung, Lui and Pass, Theorem 10), so this
// one's errors are measured, in tests/checks/ignorance_test.cpp.
namespace forecheck {

/// A forecast beside its copy, on the forecast's own scale.
struct CopiedPoint {
  double time;  ///< A date in days, or else the number of a step.
  double forecast;
  double copy;
};

struct CopyEvidence {
  double log_e = 0;
  double p_value = 1;
  std::size_t rows = 0;    ///< Those that were tested.
  bool has_rounds = true;  ///< False if they were too few for a test.
  bool is_sample = false;
  bool is_dated = false;
  // The rest is of the part of the forecast that has most evidence.
  double copied = 0;  ///< The share of its variation that the copy reproduces.
  double explains =
      0;  ///< The share of what public information leaves open, that the rest explains.
  bool is_spread = false;
  Covariate leans_on = Covariate::kBaseRate;
  std::vector<Covariate> seen = {};
  std::vector<CopiedPoint> latest = {};  ///< Of one series.

  [[nodiscard]] bool saw_nothing() const noexcept { return seen.size() == 1; }
};

/// With `backwards`, a higher forecast is taken to mean a less likely event. With `hastily`, the
/// copy stops learning once the rest plainly predicts nothing, so only ln E is of use.
struct CopyOptions {
  bool backwards = false;
  bool hastily = false;
};

[[nodiscard]] CopyEvidence copy_evidence(const Record& record, const Placement& placement,
                                         CopyOptions options = {});

/// ln E that the forecasts go with the outcomes at all, whatever their bias or spread: by rounds,
/// and with the rows counted in full. The record has no gaps.
struct SkillEvidence {
  double log_e = 0;
  double log_e_in_full = 0;
};
[[nodiscard]] SkillEvidence skill_evidence(const Record& whole);

}  // namespace forecheck
