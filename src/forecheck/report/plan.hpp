#pragma once

#include <string>

#include "forecheck/audit/plan.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const PlanResult& result);
[[nodiscard]] std::string to_json(const PlanResult& result);

}  // namespace forecheck
