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
  double copied = 0;    ///< The share of its variation that the copy reproduces.
  double explains = 0;  ///< The share of what that leaves open, which the rest explains.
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

inline constexpr std::size_t kFewestRowsTested = 6;

namespace copy {
class Pairs;
class Trial;
}  // namespace copy

/// The few numbers that stand for a kind of forecast in the test.
struct CopiedSignals {
  std::size_t least_history;  ///< The outcomes of its series that a tested row needs.
  void (*add_pairs)(const copy::Trial& trial, CopyOptions options, copy::Pairs& pairs);
};

[[nodiscard]] CopyEvidence copy_evidence(const Record& record, const Placement& placement,
                                         CopyOptions options, const CopiedSignals& signals);

}  // namespace forecheck
