#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/report/layout.hpp"

namespace forecheck {

[[nodiscard]] std::string to_text(const CompareResult& result);
[[nodiscard]] std::string to_json(const CompareResult& result);

// The tables in that text.

[[nodiscard]] TextTable leaderboard_columns(const Contest& contest, bool with_verdicts);

/// All of a few pairs, in the order of the ranking; of many, the leader's nearest.
[[nodiscard]] std::vector<PairResult> pairs_to_show(const Contest& contest);
[[nodiscard]] TextTable pair_columns(const Contest& contest, const std::vector<PairResult>& pairs,
                                     double level);

inline constexpr std::string_view kDieboldMarianoKey =
    "* Diebold-Mariano, a diagnostic: approximate, for one look at a stationary series.";

}  // namespace forecheck
