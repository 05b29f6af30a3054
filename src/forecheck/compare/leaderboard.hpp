#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "forecheck/compare/pair_test.hpp"
#include "forecheck/compare/rules.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck {

/// Ranks a contest whose pairs are decided, finds its best set, and enters any bots. `may_win`
/// marks those whose wins are strong enough to make a winner. `beyond_crowd` is as for Standings.
void draw_up_leaderboard(Contest& contest, const PairTest& pair_test,
                         const std::vector<bool>& may_win, std::span<const Evidence> beyond_crowd,
                         const CompareOptions& options, const Progress& progress);

/// Adds what hubs and backtests publish beside the score of a contest. Any other is left as it is.
void add_side_figures(Contest& contest, const Dataset& dataset, const PairTest& pair_test,
                      const CompareOptions& options);

/// Makes the forecasts of entrants who know nothing, for a panel of probabilities. A bot answers
/// each event just after the last entrant did. It sees their forecasts, and the outcomes that they
/// could have seen.
///
/// `enter` takes each bot in turn, with a column for each of its accounts, whose baseline is the
/// crowd. Each account answers at least `min_rows` events, so as to qualify.
void for_each_bot(const Panel& panel, Kind kind, std::size_t min_rows, std::uint64_t seed,
                  const std::function<void(Bot, const std::vector<ForecastColumn>&)>& enter);

}  // namespace forecheck
