#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "forecheck/table/arrow/interface.hpp"

namespace forecheck::table {

/// Appends a column's value in a row, spelled as a CSV file would hold it. A null appends nothing.
/// Numbers get the shortest spelling that reads back the same. A duration is in days.
using CellWriter =
    std::function<void(const ArrowArray& column, std::int64_t row, std::string& out)>;

/// Empty for a type that no one cell can hold, such as a list.
[[nodiscard]] CellWriter cell_writer(const ArrowSchema& type);

/// Copies a column's values from a row on, with NaN for null.
using NumberCopier =
    std::function<void(const ArrowArray& column, std::int64_t row, std::span<double> out)>;

/// Empty unless the type is float64 or an integer.
[[nodiscard]] NumberCopier number_copier(const ArrowSchema& type);

/// Empty unless the type extends one of Arrow's own.
[[nodiscard]] std::string_view extension_name(const ArrowSchema& type);

}  // namespace forecheck::table
