#include "forecheck/compare/leaderboard.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/compare/beyond_crowd.hpp"
#include "forecheck/compare/ranking.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

namespace forecheck {
namespace {

/// Where nobody skipped an event, most figures follow from the mean scores, as if of one event.
bool means_suffice(const Contest& contest, const CompareOptions& options) {
  const auto [least, most] = std::ranges::minmax(contest.contestants, {}, &Contestant::mean_loss);
  const bool may_be_wild =
      contest.loss.has_unit && most.mean_loss > 10 * least.mean_loss.value_or(0);
  return !may_be_wild && !contest.has_skips() && !options.decoys &&
         contest.rule != RankRule::kAdjusted && contest.rule != RankRule::kPeer;
}

ScoreSheet sheet_of_means(const Contest& contest) {
  ScoreSheet sheet{1};
  for (const Contestant& one : contest.contestants)
    sheet.lines.push_back({{0}, {one.mean_loss.value_or(0)}});
  return sheet;
}

bool overlaps_are_wanted(const Contest& contest, const ScoreSheet& sheet) {
  constexpr double kQuickWork = 1e8;
  double work = 0;
  for (const double turnout : sheet.turnouts()) work += turnout * turnout;
  return contest.has_all_pairs || work <= kQuickWork || contest.rule == RankRule::kCharged ||
         contest.rule == RankRule::kRelative;
}

/// Events of one step, or of steps within one lead, may share their luck.
std::vector<RowIndex> clusters_of(const Record& events) {
  const Timing& timing = events.frame.timing;
  std::vector<RowIndex> clusters;
  if (timing.lead == 1 && (timing.independent || !events.rows_share_steps())) return clusters;
  for (std::size_t step = 0; step < events.steps(); ++step)
    clusters.resize(events.step_begin(step + 1), static_cast<RowIndex>(step / timing.lead));
  return clusters;
}

/// The place of the first of the lines from `entrants` on.
std::optional<std::size_t> best_bot_rank(Standings& standings, RankRule rule,
                                         std::size_t entrants) {
  const std::vector<std::size_t> order = standings.order(rule);
  const auto best = std::ranges::find_if(order, [&](std::size_t who) { return who >= entrants; });
  if (std::isnan(standings.scores(rule)[*best])) return std::nullopt;
  return best - order.begin() + 1;
}

/// Each bot joins the field alone. Its accounts count among the claims of adding to the crowd.
void enter_bots(Contest& contest, const PairTest& pair_test, ScoreSheet sheet,
                std::span<const double> stand_in, std::span<const Evidence> beyond_crowd,
                const CompareOptions& options, const Progress& progress) {
  const std::size_t entrants = sheet.lines.size();
  const bool with_overlaps = overlaps_are_wanted(contest, sheet);
  const CrowdTest test(pair_test.panel(), pair_test.kind(), options);
  const auto enter = [&](Bot bot, const std::vector<ForecastColumn>& accounts) {
    progress.update("Entering bots", static_cast<std::size_t>(bot), kBots.size());
    sheet.lines.resize(entrants);
    std::vector<Evidence> claims(beyond_crowd.begin(), beyond_crowd.end());
    for (const ForecastColumn& account : accounts)
      sheet.lines.push_back(pair_test.losses_of(account));
    if (!pair_test.withholds())
      std::ranges::copy(test.evidence_of(accounts, bot == Bot::kDummies),
                        std::back_inserter(claims));
    std::vector<Evidence*> family;
    add_crowd_claims(claims, family);
    set_thresholds(family, options.level);
    Standings standings(sheet, stand_in, claims);
    for (const RankRuleInfo& info : kRankRules) {
      const RankRule rule = info.rule;
      if ((rule == RankRule::kCharged || rule == RankRule::kRelative) && !with_overlaps) continue;
      if (rule == RankRule::kCrowd && pair_test.withholds()) continue;
      contest.bots.push_back({bot, rule, best_bot_rank(standings, rule, entrants)});
    }
  };
  for_each_bot(pair_test.panel(), pair_test.kind(), pair_test.min_rows(), options.seed, enter);
}

}  // namespace

void draw_up_leaderboard(Contest& contest, const PairTest& pair_test,
                         const std::vector<bool>& may_win, std::span<const Evidence> beyond_crowd,
                         const CompareOptions& options, const Progress& progress) {
  const bool by_means = means_suffice(contest, options);
  ScoreSheet sheet = by_means ? sheet_of_means(contest) : pair_test.sheet();
  sheet.has_unit = contest.loss.has_unit;
  if (sheet.has_unit && !by_means) set_wild_losses_aside(sheet);
  for (std::size_t who = 0; who < sheet.lines.size(); ++who)
    contest.contestants[who].wild_events = sheet.lines[who].wild_events;
  const std::vector<double> stand_in =
      by_means ? std::vector{0.0} : pair_test.scorer().constant_losses(pair_test.events());
  const bool with_ranges = !pair_test.withholds() &&
                           (contest.rule == RankRule::kAdjusted ||
                            (contest.rule == RankRule::kRelative && sheet.has_unit && !by_means));
  const std::vector<RowIndex> clusters =
      with_ranges ? clusters_of(pair_test.events()) : std::vector<RowIndex>();
  Standings standings(sheet, stand_in, beyond_crowd, clusters);
  rank_contestants(contest, standings, overlaps_are_wanted(contest, sheet),
                   pair_test.panel().baseline);
  if (with_ranges) add_rank_ranges(contest, standings, options.level, options.seed);
  if (contest.has_all_pairs && !pair_test.withholds()) {
    const std::size_t leader = contest.ranking.front();
    if (may_win[leader] && contest.contestants[leader].rank &&
        leader_when_charged(contest, standings) == leader)
      contest.winner = leader;
    find_best_set(contest, options.final);
  }
  if (with_ranges) reconcile_rank_ranges(contest);
  if (options.decoys)
    enter_bots(contest, pair_test, std::move(sheet), stand_in, beyond_crowd, options, progress);
}

}  // namespace forecheck
