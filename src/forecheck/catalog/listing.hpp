#pragma once

#include <vector>

#include "forecheck/core/catalog_entry.hpp"

namespace forecheck {

/// Everything that can be named: checks, forecasters, natures, sources and pools.
[[nodiscard]] std::vector<CatalogSection> list_catalog();

}  // namespace forecheck
