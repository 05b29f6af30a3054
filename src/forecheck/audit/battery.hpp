#pragma once

#include <vector>

#include "forecheck/audit/options.hpp"
#include "forecheck/audit/result.hpp"

namespace forecheck {

/// Runs each check of check_table() that suits the record.
[[nodiscard]] std::vector<CheckResult> run_battery(Figures& figures, const AuditOptions& options);

}  // namespace forecheck
