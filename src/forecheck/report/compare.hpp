#pragma once

#include <string>

#include "forecheck/audit/compare/result.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const CompareResult& result);
[[nodiscard]] std::string to_json(const CompareResult& result);

}  // namespace forecheck
