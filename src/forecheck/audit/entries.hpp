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

/// Some of a panel's events, and what was said of them.
struct Answers {
  std::vector<RowIndex> rows;  ///< Rising.
  std::vector<RowIndex> known_steps;
  std::vector<double> forecasts;
  std::vector<double> baseline = {};

  /// A column without its gaps, and with any baseline of its own.
  [[nodiscard]] static Answers in(const ForecastColumn& column, std::size_t width,
                                  std::size_t first_row = 0);

  /// Takes the forecasts. Within a step, rows are first put in order of issue, here too.
  [[nodiscard]] OwnedRecord to_record(const Record& events);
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
