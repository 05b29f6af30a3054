#pragma once

#include <span>

#include "forecheck/audit/entries.hpp"
#include "forecheck/checks/findings.hpp"

// Since when, and where, a forecaster fails.
namespace forecheck {

// These two judge one forecaster as if it were alone.
[[nodiscard]] Stability stability_of(Figures& figures, double level);
[[nodiscard]] ScanFindings scan_findings(Figures& figures, double level);

// These decide by e-BH over all who were judged.
void decide_stability(std::span<Findings* const> judged, double level);
/// The subgroups that are named are themselves the set whose false discovery rate is bounded.
void decide_subgroups(std::span<Findings* const> judged, double level);

/// A model that has stopped forecasting makes no errors, and so stays stable.
void warn_of_silence(std::span<const Entry> entries, Kind kind, Diagnostics& diagnostics);

void note_limits_of_scans(AuditResult& result);

}  // namespace forecheck
