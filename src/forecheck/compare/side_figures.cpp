#include "forecheck/compare/leaderboard.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/compare/ranking.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

namespace forecheck {
namespace {

/// Of the series in which both forecast some event.
void add_series_won(Contest& contest, const ScoreSheet& sheet, std::span<const RowIndex> series) {
  const ScoreSheet::Line& rival = sheet.lines[*contest.baseline];
  const std::size_t count = std::ranges::max(series) + 1;
  for (std::size_t who = 0; who < sheet.lines.size(); ++who) {
    const ScoreSheet::Line& own = sheet.lines[who];
    std::vector<std::optional<double>> gains(count);
    for (const auto& [i, j] : matches_of(own.events, rival.events)) {
      std::optional<double>& gain = gains[series[own.events[i]]];
      gain = gain.value_or(0) + rival.losses[j] - own.losses[i];
    }
    std::erase(gains, std::nullopt);
    if (who == contest.baseline || gains.empty()) continue;
    contest.contestants[who].series_won =
        static_cast<double>(std::ranges::count_if(gains, [](auto gain) { return gain > 0; })) /
        static_cast<double>(gains.size());
  }
}

void add_relative_mae(Contest& contest, const PairTest& by_median) {
  ScoreSheet sheet = by_median.sheet();
  sheet.has_unit = true;
  set_wild_losses_aside(sheet);
  const std::vector<double> stand_in(sheet.events);
  const std::vector<double> logs = Standings(sheet, stand_in, {}).scores(RankRule::kRelative);
  for (std::size_t who = 0; who < logs.size(); ++who) {
    const double log = logs[who] - (contest.baseline ? logs[*contest.baseline] : 0);
    if (std::isfinite(log)) contest.contestants[who].relative_mae = std::exp(log);
  }
}

}  // namespace

void add_side_figures(Contest& contest, const Dataset& dataset, const PairTest& pair_test,
                      const CompareOptions& options) {
  const Panel& panel = pair_test.panel();
  if (!contest.loss.has_unit) return;
  if (contest.baseline && !panel.frame.series.empty())
    add_series_won(contest, pair_test.sheet(), panel.frame.series);
  if (!dataset.is_hub && panel.origins.empty()) return;
  std::vector<Contestant>& all = contest.contestants;
  parallel_for(all.size(), [&](std::size_t who) { pair_test.describe(who, all[who]); });
  const auto has_median = [](const Contestant& one) { return !one.scores || (*one.scores)["mae"]; };
  if (dataset.is_hub && contest.has_all_pairs && std::ranges::all_of(all, has_median))
    add_relative_mae(contest, PairTest(dataset, panel, options, "mae"));
}

}  // namespace forecheck
