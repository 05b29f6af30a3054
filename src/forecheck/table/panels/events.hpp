#pragma once

#include <span>

#include "forecheck/table/panels/context.hpp"
#include "forecheck/table/traps/issue_dates.hpp"

namespace forecheck::table {

/// Throws if a row leaves empty the cells that name its event or its segment.
void require_keys(const Context& context);

/// Leaves each series of a group with one row an event, each with its outcome, in time order.
/// A row's time of issue is then that of its earliest forecast, or kNoTime if it has none.
void reduce_to_events(const Context& context, std::span<Series> group, bool is_binary,
                      IssueDates& issue_dates, Renumbering& scratch);

}  // namespace forecheck::table
