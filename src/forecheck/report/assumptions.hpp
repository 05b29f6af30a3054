#pragma once

#include <string>
#include <vector>

#include "forecheck/audit/result.hpp"

namespace forecheck {

/// How to read an audit's verdicts, and what they rest on. Some forecaster must have findings.
[[nodiscard]] std::vector<std::string> assumption_sentences(const AuditResult& result);

}  // namespace forecheck
