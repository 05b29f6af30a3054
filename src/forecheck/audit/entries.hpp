#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "forecheck/core/panel.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/knowledge/past.hpp"

namespace forecheck {

/// One forecaster in one group: a line of the report.
struct Entry {
  const Panel* panel;
  const ForecastColumn* column;
  std::size_t first_row = 0;  ///< The panel's earlier rows are only history.
};

/// With `last`, each is for only that many of its panel's steps.
[[nodiscard]] std::vector<Entry> entries_of(const Dataset& dataset,
                                            std::optional<std::size_t> last = {});

/// A step's time, for display. Empty if the steps have no times.
[[nodiscard]] std::string time_of(const Panel& panel, std::size_t step);

/// Either side of a record: a column's forecasts, or its own baseline.
struct Side {
  std::span<const double> forecasts = {};
  AmountColumn amounts = {};

  [[nodiscard]] static Side of(const ForecastColumn& column) {
    return {column.forecasts, column.amounts.view()};
  }
};

/// The events, with the two sides' forecasts of every one. It copies nothing.
[[nodiscard]] Record with_sides(Record events, Side own, Side baseline);

/// Some of a panel's events, and where the forecasts of them are.
struct Answers {
  std::vector<RowIndex> rows;  ///< Rising.
  std::vector<RowIndex> known_steps;
  std::vector<RowIndex> entries;
  std::vector<RowIndex> baseline_entries = {};  ///< kNoRow is a gap.

  /// A column without its gaps.
  [[nodiscard]] static Answers in(const ForecastColumn& column, Kind kind,
                                  std::size_t first_row = 0);
  /// Within a step, rows are first put in order of issue, here too.
  [[nodiscard]] OwnedRecord to_record(const Record& events, Side own, Side baseline);
};

[[nodiscard]] bool answers_every_event(const ForecastColumn& column, const Record& events);

/// An entry as a record of the rows that it answered. It copies nothing if those are all.
class EntryRecord {
 public:
  EntryRecord(const Entry& entry, Kind kind);
  EntryRecord(const EntryRecord&) = delete;
  EntryRecord& operator=(const EntryRecord&) = delete;
  ~EntryRecord() = default;

  [[nodiscard]] const Record& view() const noexcept { return view_; }
  [[nodiscard]] Placement placed_in(std::shared_ptr<const Past> past) const {
    return {.past = std::move(past), .rows = answers_.rows, .known = answers_.known_steps};
  }

 private:
  Answers answers_;
  OwnedRecord copy_;
  Record view_;
};

}  // namespace forecheck
