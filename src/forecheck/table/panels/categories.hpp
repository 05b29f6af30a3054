#pragma once

#include <vector>

#include "forecheck/table/panels/context.hpp"
#include "forecheck/table/rows/outcomes.hpp"

namespace forecheck::table {

// The long form of --category, with a row for each category of an event.

/// Those of --order, or else all that were read, sorted so that the order of rows cannot matter.
[[nodiscard]] Names category_labels(const Context& context);

/// Gives each row the class of its event, whether the outcomes named it or marked its row.
/// `table` holds the forecasts, or the --truth file's rows.
void settle_category_outcomes(Table& table, const OutcomeReader& reader, const Names& labels);

/// Makes one row of an event's categories, for each time that it was forecast.
void gather_categories(const Context& context, const Names& labels);

}  // namespace forecheck::table
