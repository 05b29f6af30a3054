#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "forecheck/table/arrow/interface.hpp"

namespace forecheck::table {

/// Appends a column's value in a row, spelled as a CSV file would hold it. A null appends nothing.
/// Numbers get the shortest spelling that reads back the same.
using CellWriter =
    std::function<void(const ArrowArray& column, std::int64_t row, std::string& out)>;

/// Empty for a type that no one cell can hold, such as a list.
[[nodiscard]] CellWriter cell_writer(const ArrowSchema& type);

}  // namespace forecheck::table
