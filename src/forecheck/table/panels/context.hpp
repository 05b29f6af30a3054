#pragma once

#include "forecheck/table/findings.hpp"
#include "forecheck/table/plan/plan.hpp"
#include "forecheck/table/read_dataset.hpp"
#include "forecheck/table/rows/rows.hpp"

namespace forecheck::table {

/// What every step from rows to panels works with.
struct Context {
  const RecordOptions& options;
  ReadFor purpose;
  const Plan& plan;
  Table& table;
  Findings& findings;

  [[nodiscard]] bool has_events() const noexcept { return !plan.keys.event.empty(); }
  [[nodiscard]] bool is_long() const noexcept {
    return !plan.forecaster.empty() || options.files.size() > 1;
  }
  [[nodiscard]] Location locate(const Rows& rows, std::size_t row,
                                const Names& columns = {}) const {
    return table.origins.locate(rows.origins[row], columns);
  }
  /// For a message.
  [[nodiscard]] std::string event_of(const Rows& rows, std::size_t row) const {
    return "the event " + quoted_key(table.keys.event[rows.keys.event[row]]);
  }
  /// When each forecast was made, if a column says so.
  [[nodiscard]] static const std::vector<Code>& issue_times(const Rows& rows) noexcept {
    return rows.keys.issued.empty() ? rows.keys.time : rows.keys.issued;
  }
};

}  // namespace forecheck::table
