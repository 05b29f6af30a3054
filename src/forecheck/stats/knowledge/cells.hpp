#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"

namespace forecheck {

/// Something that a rival's regression may go by.
struct Feature {
  std::vector<double> values;
  bool by_time = false;   ///< One for each of Contested::times(), rather than for each cell.
  std::size_t width = 1;  ///< Or one for each class, of which each class reads its own.
};

using Features = std::vector<std::shared_ptr<const Feature>>;

/// The contested rows, series by series, with those that no regression can tell apart merged. A
/// cell is a run of one row, which bears the weight of them all.
class Cells {
 public:
  explicit Cells(const Contested& rows);

  [[nodiscard]] const Contested& rows() const noexcept { return *rows_; }
  [[nodiscard]] std::span<const Run> all() const noexcept {
    return merged_.empty() ? rows_->by_series() : merged_;
  }
  [[nodiscard]] std::span<const RowIndex> series_ends() const noexcept { return series_ends_; }
  [[nodiscard]] Outcome outcome(const Run& cell) const noexcept {
    return rows_->record().outcomes[cell.begin];
  }

  /// The series' last known outcome.
  [[nodiscard]] Features last_outcome() const;
  /// The log odds of one of the moving averages, of all rows or of the series' own.
  [[nodiscard]] Features moving_average(std::size_t index, bool own) const;
  /// The baseline's log odds.
  [[nodiscard]] Features baseline() const;
  /// What lets a recalibration of the baseline bend.
  [[nodiscard]] Features baseline_curve() const;

 private:
  void merge_rows();
  /// value(cell, class) for the event, or for each class.
  [[nodiscard]] Feature by_class(const std::function<double(const Run&, std::size_t)>& value) const;
  [[nodiscard]] Feature baseline_chances() const;

  const Contested* rows_;
  std::vector<Run> merged_;
  std::vector<RowIndex> series_ends_;
};

}  // namespace forecheck
