#pragma once

#include "forecheck/audit/result.hpp"
#include "forecheck/checks/figures.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Fills in the findings that depend on the kind, for a record of amounts without gaps.
void describe_amounts(Figures& figures, const AuditOptions& options, Findings& findings);

}  // namespace forecheck
