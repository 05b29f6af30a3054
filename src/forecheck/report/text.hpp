#pragma once

#include <string>
#include <string_view>

#include "forecheck/audit/result.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {

// For a terminal, with the answer first. Warnings are left out: they belong on standard error.

[[nodiscard]] std::string to_text(const ScoreResult& result);
[[nodiscard]] std::string to_text(const AuditResult& result);

// The tables in that text, each with a row for every forecaster.

[[nodiscard]] TextTable score_columns(const ScoreResult& result);
[[nodiscard]] TextTable verdict_columns(const AuditResult& result);

inline constexpr std::string_view kScoreKey =
    "Lower scores are better; higher skill and AUC are better. Brier = UNC (uncertainty) - DSC "
    "(discrimination) + MCB (miscalibration). Skill is the share of the base rate's Brier score "
    "that is saved.";

}  // namespace forecheck
