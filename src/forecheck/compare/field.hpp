#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/audit/entries.hpp"
#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/panel.hpp"

namespace forecheck {

using Matches = std::vector<std::pair<RowIndex, RowIndex>>;

/// For each event that is in both of two rising lists, its place in each.
[[nodiscard]] Matches matches_of(std::span<const RowIndex> own, std::span<const RowIndex> rival);

/// A panel's forecasters, laid out so that any two pair up in time linear in the fewer rows.
class Field {
 public:
  Field(const Panel& panel, Kind kind);
  Field(const Field&) = delete;
  Field& operator=(const Field&) = delete;
  ~Field() = default;

  /// The rows that both forecast, with the second as the baseline. They are copied into `storage`
  /// unless both forecast every event, with no times of issue.
  [[nodiscard]] Record paired(std::size_t first, std::size_t second, OwnedRecord& storage) const;

 private:
  Record events_;
  std::span<const ForecastColumn> columns_;
  std::vector<Answers> answers_;  ///< Left empty if everyone forecast every event.
};

}  // namespace forecheck
