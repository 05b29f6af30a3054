#pragma once

#include <vector>

#include "forecheck/checks/findings.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Runs each check of check_table() that suits the record.
[[nodiscard]] std::vector<CheckResult> run_battery(Figures& figures, const AuditOptions& options);

}  // namespace forecheck
