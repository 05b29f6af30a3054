#pragma once

#include <string>
#include <vector>

#include "forecheck/core/catalog_entry.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const std::vector<CatalogSection>& catalog);
[[nodiscard]] std::string to_json(const std::vector<CatalogSection>& catalog);

}  // namespace forecheck
