#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck::copy {

/// A row on which the forecaster meets its copy, and what it could have seen.
struct TestedRow {
  RowIndex row;
  RowIndex event;
  RowIndex step;   ///< Of the panel.
  RowIndex known;  ///< The panel's steps that had resolved.
  RowIndex series;
  // Cells of its series: the first, one past the last that was known, and its own.
  RowIndex first = 0;
  RowIndex end = 0;
  RowIndex own = 0;
};

/// The rows that are tested. The others are history only: those without a forecast or a baseline,
/// the first of each series, and those that follow a gap, where the forecaster may have seen an
/// outcome that the file lacks. A long record is tested on a sample of its rounds.
class Trial {
 public:
  /// Their storage must outlive it.
  Trial(const Record& record, const Placement& placement, std::size_t most_rows,
        std::size_t least_history);

  [[nodiscard]] const Record& record() const noexcept { return record_; }
  [[nodiscard]] const Past& past() const noexcept { return *past_; }
  [[nodiscard]] bool is_ordered() const noexcept { return record_.frame.timing.ordered; }
  [[nodiscard]] bool is_sample() const noexcept { return is_sample_; }
  [[nodiscard]] std::size_t size() const noexcept { return rows_.size(); }
  [[nodiscard]] const std::vector<TestedRow>& rows() const noexcept { return rows_; }
  /// The tested rows alone.
  [[nodiscard]] Record tested() const noexcept { return tested_.view(); }
  /// For each tested row, the one before it in its series, if that is of the step before. Otherwise
  /// the row itself.
  [[nodiscard]] const std::vector<RowIndex>& previous() const noexcept { return previous_; }

  /// Each cell's mean of value(row), over the record's rows that have a forecast.
  template <class Value>
  [[nodiscard]] std::vector<double> said_by_cell(const Value& value) const {
    return past_->cells().means(record_.rows(), events_, [&](std::size_t row) {
      return record_.has_forecast(row) ? value(row) : kNoForecast;
    });
  }

  /// value(row) for each tested row.
  template <class Value>
  [[nodiscard]] std::vector<double> map(const Value& value) const {
    std::vector<double> values(size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value(rows_[i]);
    return values;
  }

 private:
  void add_if_testable(TestedRow one, const std::vector<bool>& is_filled);
  void link_rows();

  Record record_;
  std::shared_ptr<const Past> past_;
  std::span<const RowIndex> events_;
  bool is_sample_;
  std::size_t least_history_;
  std::vector<TestedRow> rows_;
  OwnedRecord tested_;
  std::vector<RowIndex> previous_;
};

}  // namespace forecheck::copy
