#pragma once

#include <span>
#include <string>
#include <vector>

#include "forecheck/table/dataset.hpp"
#include "forecheck/table/panels/alignment.hpp"

namespace forecheck::table {

/// A group's or forecaster's name, which the file may have left empty.
[[nodiscard]] std::string display_name(std::string_view text);

/// One column for each source of each series, with its name and first impossible outcome, and as
/// yet no forecasts. `alone` is for a long file's series that will have a panel to itself.
[[nodiscard]] std::vector<ForecastColumn> describe_columns(const Context& context,
                                                           std::span<const Series> group,
                                                           bool alone);

/// Moves the forecasts into the described columns, and those into the panel.
void place_columns(const Context& context, std::span<Series> group, const Alignment& alignment,
                   std::vector<ForecastColumn> columns, Panel& panel);

/// Counts the gaps, and empties a column that has nothing else.
void count_gaps(Panel& panel);

}  // namespace forecheck::table
