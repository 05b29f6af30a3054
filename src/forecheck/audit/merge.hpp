#pragma once

#include <string>
#include <vector>

#include "forecheck/checks/findings.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Joins what examine_dataset() found in each group of the record called `name`, and decides all
/// the claims together. A reason to withhold one group's verdicts withholds them all. Throws
/// InputError if no group has a row, or if the groups differ in their categories.
[[nodiscard]] AuditResult merge_audits(std::vector<AuditResult> groups, const std::string& name,
                                       const AuditOptions& options);

}  // namespace forecheck
