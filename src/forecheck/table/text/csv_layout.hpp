#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

/// Whether the flags, or custom, lead us to expect a column of this name.
using IsExpectedName = std::function<bool(std::string_view)>;

/// Finds the header, and the delimiter unless the flag gives it. No names if there is no header.
[[nodiscard]] Layout find_csv_layout(std::string_view head, const std::string& delimiter_flag,
                                     const IsExpectedName& is_expected);

}  // namespace forecheck::table
