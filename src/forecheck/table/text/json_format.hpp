#pragma once

#include <string_view>

#include "forecheck/table/text/row_format.hpp"

namespace forecheck::table {

[[nodiscard]] bool looks_like_json(std::string_view head);

/// For JSON Lines or an array of objects. Each object is a row, and the columns are the keys that
/// occur in `head`. Throws ChunkError.
[[nodiscard]] Layout find_json_layout(std::string_view head);

}  // namespace forecheck::table
