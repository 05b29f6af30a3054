#pragma once

#include <string>
#include <vector>

namespace forecheck {

/// A few hundred binary, weather-like natures, as catalog strings: steady rates, wet and dry
/// spells, seasons, changes of regime and weekly cycles. Each family is a grid over its
/// parameters, and none was fitted to any record.
[[nodiscard]] std::vector<std::string> standard_pool_specs();

}  // namespace forecheck
