#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Storage for a record that is made here rather than read: a game's, or a shuffled one.
struct OwnedRecord {
  std::size_t classes = 2;
  std::vector<Outcome> outcomes = {};
  std::vector<double> forecasts = {};
  std::vector<double> baseline = {};
  std::vector<RowIndex> step_ends = {};
  std::vector<RowIndex> segments = {};
  Timing timing = {};

  [[nodiscard]] Record view() const& {
    return {classes, outcomes, forecasts, baseline, step_ends, segments, {}, timing};
  }
  [[nodiscard]] Record view() const&& = delete;
};

}  // namespace forecheck
