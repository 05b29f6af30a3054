#pragma once

#include <vector>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/amounts/loss.hpp"
#include "forecheck/stats/differences.hpp"

namespace forecheck {

struct PairOptions {
  double level = kDefaultLevel;
  /// From Differences' units to the reported Brier score's: 2 with categories.
  double scale = 1;
  bool final = false;
  std::optional<amount::Metric> metric = {};  ///< For amounts.

  [[nodiscard]] Differences differences(const Record& paired) const {
    return metric ? Differences(paired, *metric) : Differences(paired);
  }
};

/// Compares a record's forecasts, as the first, with its baseline. The pair must have its sd
/// already, and the evidence needed is left for e-BH to set. The record must have a row, and no
/// gaps.
void compare_pair(const Record& paired, const Differences& differences, const PairOptions& options,
                  PairResult& pair);

/// The interval after ever more steps, a fifth more each time.
[[nodiscard]] std::vector<EdgePoint> edge_history(const Record& paired, const PairOptions& options);

}  // namespace forecheck
