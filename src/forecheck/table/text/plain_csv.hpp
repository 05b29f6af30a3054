#pragma once

#include <cstddef>
#include <string_view>

#include "forecheck/table/text/cell_grid.hpp"

namespace forecheck::table {

/// The fast path: splits rows in place if they have no quotes, end in LF or CRLF, are none of
/// them blank and all have `width` cells. Otherwise returns false, and libcsv must do it.
[[nodiscard]] bool split_plain_csv(std::string_view rows, char delimiter, std::size_t width,
                                   CellGrid& grid);

}  // namespace forecheck::table
