#pragma once

#include <string>

#include "forecheck/audit/result.hpp"

namespace forecheck {

// For a terminal, with the answer first. Warnings are left out: they belong on standard error.

[[nodiscard]] std::string to_text(const ScoreResult& result);
[[nodiscard]] std::string to_text(const AuditResult& result);

}  // namespace forecheck
