#pragma once

#include "forecheck/core/progress.hpp"
#include "forecheck/table/panels/context.hpp"
#include "forecheck/table/rows/outcomes.hpp"
#include "forecheck/table/text/text_table.hpp"

namespace forecheck::table {

/// Reads the --truth file and gives each row of the table its event's outcome.
void join_truth(const Context& context, TextTable& file, OutcomeReader& reader, const Names& labels,
                const Progress& progress);

}  // namespace forecheck::table
