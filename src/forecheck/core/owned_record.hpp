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
  AmountsOf<Owned> amounts = {};

  [[nodiscard]] Record view() const& {
    const auto& [values, own, rival, origins, windows] = amounts;
    return {kind,
            outcomes,
            forecasts,
            baseline,
            view_of(frame),
            {values, {own.all, own.places}, {rival.all, rival.places}, origins, windows}};
  }
  [[nodiscard]] Record view() const&& = delete;
};

/// Some rows of a column, in the order given. kNoRow gives a gap.
[[nodiscard]] std::vector<double> gather_forecasts(std::span<const double> column,
                                                   std::span<const RowIndex> rows,
                                                   std::size_t width);
[[nodiscard]] AmountColumnOf<Owned> gather_forecasts(const AmountColumn& column,
                                                     std::span<const RowIndex> rows);

/// A copy of some rows, in the order given, without their steps.
[[nodiscard]] OwnedRecord gather_rows(const Record& record, std::span<const RowIndex> rows);

/// A copy of some rows, whose steps must not fall, in those of the steps that keep a row. Any
/// `known_steps` are for those rows, in the record's steps, and replace its own.
[[nodiscard]] OwnedRecord keep_rows(const Record& record, std::span<const RowIndex> rows,
                                    std::span<const RowIndex> known_steps = {});

}  // namespace forecheck
