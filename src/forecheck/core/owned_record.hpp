#pragma once

#include <span>
#include <vector>

#include "forecheck/core/record.hpp"

namespace forecheck {

/// Storage for a record that is made here rather than read: a game's, or part of another.
struct OwnedRecord {
  Kind kind = {};
  std::vector<Outcome> outcomes = {};
  std::vector<double> forecasts = {};
  std::vector<double> baseline = {};
  OwnedFrame frame = {};
  std::vector<double> amounts = {};
  const Stated* stated = nullptr;  ///< These two are not owned.
  const Stated* baseline_stated = nullptr;

  [[nodiscard]] Record view() const& {
    return {kind, outcomes, forecasts, baseline, view_of(frame), amounts, stated, baseline_stated};
  }
  [[nodiscard]] Record view() const&& = delete;
};

/// A copy of some rows, in the order given, without their steps.
[[nodiscard]] OwnedRecord gather_rows(const Record& record, std::span<const RowIndex> rows);

/// A copy of some rows, whose steps must not fall, in those of the steps that keep a row. Any
/// `known_steps` are for those rows, in the record's steps, and replace its own.
[[nodiscard]] OwnedRecord keep_rows(const Record& record, std::span<const RowIndex> rows,
                                    std::span<const RowIndex> known_steps = {});

}  // namespace forecheck
