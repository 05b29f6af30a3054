#pragma once

#include "forecheck/table/dataset.hpp"
#include "forecheck/table/panels/context.hpp"

namespace forecheck::table {

/// Gives the dataset its notes and warnings. Throws if it has no usable row.
void summarise(const Context& context, Dataset& dataset);

}  // namespace forecheck::table
