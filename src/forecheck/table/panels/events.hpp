#pragma once

#include <span>

#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// Throws if a row leaves empty the cells that name its event or its segment.
void require_keys(const Context& context);

/// Leaves each series of a group with one row an event, each with its outcome, in time order.
void reduce_to_events(const Context& context, std::span<Series> group, bool is_binary,
                      Renumbering& scratch);

}  // namespace forecheck::table
