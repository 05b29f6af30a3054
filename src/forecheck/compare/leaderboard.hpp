#pragma once

#include <span>

#include "forecheck/compare/pair_test.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck {

/// Ranks a contest whose pairs are decided, finds its best set, and enters any bots. `may_win`
/// marks those whose wins are strong enough to make a winner. `beyond_crowd` is as for Standings.
void draw_up_leaderboard(Contest& contest, const PairTest& pair_test,
                         const std::vector<bool>& may_win, std::span<const Evidence> beyond_crowd,
                         const CompareOptions& options, const Progress& progress);

}  // namespace forecheck
