#pragma once

#include "forecheck/audit/options.hpp"
#include "forecheck/audit/result.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/table/dataset.hpp"

namespace forecheck {

/// Throws InputError on a bad level or an unknown check, so that a caller can ask before reading.
void validate(const AuditOptions& options);

/// Scores and judges every forecaster in every group, with e-BH across all of them.
[[nodiscard]] AuditResult audit_dataset(const Dataset& dataset, const AuditOptions& options,
                                        const Progress& progress = {});

}  // namespace forecheck
