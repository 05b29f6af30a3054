#pragma once

#include <optional>
#include <span>
#include <vector>

#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// The events that some series are about, in time order.
struct Alignment {
  Rows events;  ///< Without forecasts.
  /// For each series, the event of each of its rows. Empty when that is the row's own index.
  std::vector<std::vector<RowIndex>> places;
};

/// Matches rows by --event or else by time. Empty if nothing tells which rows are one event.
[[nodiscard]] std::optional<Alignment> align(const Context& context, std::span<const Series> group,
                                             Renumbering& scratch);

/// For a series that stands alone. Takes all but its forecasts.
[[nodiscard]] Alignment align_alone(Series& series);

}  // namespace forecheck::table
