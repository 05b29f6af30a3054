#pragma once

#include <string>

#include "forecheck/audit/result.hpp"

namespace forecheck {

// One object each. Infinity is "inf"; an undefined figure or a withheld verdict is null.

[[nodiscard]] std::string to_json(const ScoreResult& result);
[[nodiscard]] std::string to_json(const AuditResult& result, bool with_curves = true);

}  // namespace forecheck
