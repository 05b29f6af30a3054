#pragma once

#include <span>

#include "forecheck/table/dataset.hpp"
#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// For series in time order whose rows cannot be matched: describes each that has far fewer rows
/// than the others have in its period.
void find_short_records(const Context& context, std::span<const Series> group, Names& found);
void warn_of_short_records(const Names& found, Findings& findings);

/// Gives the dataset its notes and warnings. Throws if it has no usable row.
void summarise(const Context& context, Dataset& dataset);

}  // namespace forecheck::table
