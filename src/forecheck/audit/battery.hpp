#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "forecheck/audit/options.hpp"
#include "forecheck/audit/result.hpp"
#include "forecheck/checks/figures.hpp"

namespace forecheck {

inline constexpr std::string_view kKnowledge = "knowledge";
inline constexpr std::string_view kBeatsBaseRate = "beats_base_rate";
inline constexpr std::string_view kCalibration = "calibration";
inline constexpr std::string_view kBiased = "biased";
inline constexpr std::string_view kSegment = "segment";
inline constexpr std::string_view kRule = "rule";

/// Whether a check is one of the approximate, single-look calibration tests.
[[nodiscard]] bool is_classical(std::string_view name);

/// Every check that an audit can run, in the order of its report.
[[nodiscard]] std::vector<std::string> battery_names();

/// Runs those that suit the record: Theorem 19 needs two classes, and Theorem 29 segments too.
/// The user's rule, if there is one, comes last.
[[nodiscard]] std::vector<CheckResult> run_battery(Figures& figures, const AuditOptions& options);

}  // namespace forecheck
