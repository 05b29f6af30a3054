#pragma once

#include "forecheck/checks/findings.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Throws InputError on a bad level or an unknown check, so that a caller can ask before reading.
void validate(const AuditOptions& options);

/// The work on each forecaster alone. No claim is decided yet.
[[nodiscard]] AuditResult examine_dataset(const Dataset& dataset, const AuditOptions& asked,
                                          const Progress& progress = {});

/// The work that needs all the forecasters at once, such as e-BH.
void conclude(AuditResult& result, const AuditOptions& options);

/// Both steps: scores and judges every forecaster in every group, with e-BH across all of them.
[[nodiscard]] AuditResult audit_dataset(const Dataset& dataset, const AuditOptions& options,
                                        const Progress& progress = {});

}  // namespace forecheck
