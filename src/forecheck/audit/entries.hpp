#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/core/panel.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck {

/// One forecaster in one group: a line of the report.
struct Entry {
  const Panel* panel;
  const ForecastColumn* column;
};

[[nodiscard]] std::vector<Entry> entries_of(const Dataset& dataset);

/// An entry as a record over all of its panel's rows, so that the events it skipped are history.
class EntryRecord {
 public:
  EntryRecord(const Entry& entry, Kind kind);
  EntryRecord(const EntryRecord&) = delete;
  EntryRecord& operator=(const EntryRecord&) = delete;
  ~EntryRecord() = default;

  [[nodiscard]] const Record& view() const noexcept { return view_; }

 private:
  std::vector<double> forecasts_;
  std::vector<double> baseline_;
  Record view_;
};

}  // namespace forecheck
