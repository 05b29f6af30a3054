#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

/// A measured figure, beside the bound that a theorem sets for it.
struct Finding {
  enum class Side : std::uint8_t { kAtLeast, kAtMost };

  std::string figure;
  Side side;
  double bound;
  double measured;
  Interval interval;         ///< A single point if the figure is exact.
  std::uint64_t trials = 0;  ///< 0 if it is exact.

  /// The whole interval has to respect the bound, so that too few trials cannot pass for support.
  [[nodiscard]] bool holds() const noexcept {
    return side == Side::kAtLeast ? interval.lower >= bound : interval.upper <= bound;
  }
  /// The whole interval is on the wrong side.
  [[nodiscard]] bool refuted() const noexcept {
    return side == Side::kAtLeast ? interval.upper < bound : interval.lower > bound;
  }
};

struct ReproducedResult {
  std::string name;    ///< What selects it, such as clp10.
  std::string source;  ///< The paper, and the result's place in it.
  std::string claim;
  std::string experiment;
  std::vector<Finding> findings;
  /// The same measurements, without what the theorem needs. Each has to be refuted, or the
  /// experiment could not have failed.
  std::vector<Finding> controls = {};

  [[nodiscard]] bool holds() const noexcept {
    return std::ranges::all_of(findings, &Finding::holds) && !controls.empty() &&
           std::ranges::all_of(controls, &Finding::refuted);
  }
};

struct Reproduction {
  double level = 0;  ///< The chance that any one interval misses.
  std::vector<ReproducedResult> results = {};

  [[nodiscard]] bool holds() const noexcept {
    return std::ranges::all_of(results, &ReproducedResult::holds);
  }
};

}  // namespace forecheck
