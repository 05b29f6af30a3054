#include "forecheck/compare/compare.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "forecheck/audit/entries.hpp"
#include "forecheck/audit/inversion.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/compare/beyond_crowd.hpp"
#include "forecheck/compare/leaderboard.hpp"
#include "forecheck/compare/pair_test.hpp"
#include "forecheck/compare/schedule.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/names.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"
#include "forecheck/stats/rounds/planning.hpp"

namespace forecheck {
namespace {

/// A baseline that differs between forecasters is only a name, and so is no contestant.
std::optional<Dataset> without_nominal_baselines(const Dataset& dataset) {
  const auto has_one = [](const Panel& panel) {
    return panel.baseline && panel.forecasters[*panel.baseline].only_baseline &&
           panel.forecasters[*panel.baseline].is_empty();
  };
  if (std::ranges::none_of(dataset.panels, has_one)) return std::nullopt;
  Dataset copy = dataset;
  for (Panel& panel : copy.panels) {
    if (!has_one(panel)) continue;
    panel.forecasters.erase(panel.forecasters.begin() +
                            static_cast<std::ptrdiff_t>(*panel.baseline));
    panel.baseline.reset();
  }
  return copy;
}

/// Scores the contestants and judges the pairs. Returns each contestant's inversion_of().
std::vector<double> play_off(Contest& contest, const PairTest& pair_test,
                             const std::function<void()>& on_each) {
  contest.loss = pair_test.scorer().info();
  std::vector<double> inversions(contest.contestants.size());
  // In one loop, since a lone pair cannot keep all the threads busy.
  parallel_for(contest.pairs.size() + inversions.size(), [&](std::size_t i) {
    on_each();
    if (i < contest.pairs.size()) {
      pair_test.judge(contest.pairs[i]);
    } else {
      const std::size_t who = i - contest.pairs.size();
      inversions[who] = pair_test.score(who, contest.contestants[who]);
    }
  });
  contest.cautious = std::ranges::any_of(contest.pairs, &PairResult::cautious);
  return inversions;
}

/// Returns the number of pairs judged.
std::size_t decide_pairs(std::vector<Contest>& contests, double level) {
  std::vector<Evidence*> family;
  for (Contest& contest : contests) {
    for (PairResult& pair : contest.pairs) {
      if (pair.edge)
        family.insert(family.end(), {&pair.edge->first_better, &pair.edge->second_better});
    }
  }
  set_thresholds(family, level);
  return family.size() / 2;
}

void add_shortfall(PairResult& pair, DateSpacing spacing) {
  constexpr double kMostRows = 1e18;
  const Edge& edge = *pair.edge;
  if (!edge.unit || edge.unit->mean <= 0) return;
  const double rounds = static_cast<double>(edge.count.lead) *
                        units_for_firm_test(*edge.unit, edge.evidence().log_needed, kDefaultPower);
  const double more = std::max(1.0, rounds - static_cast<double>(edge.count.rounds)) *
                      static_cast<double>(pair.rows) / static_cast<double>(edge.count.rounds);
  pair.shortfall = shortfall_of(static_cast<std::uint64_t>(std::min(std::ceil(more), kMostRows)),
                                pair.rows, pair.cautious ? pair.steps : pair.rows, spacing);
}

/// Records the wins, and marks who beat everyone decisively: at the level divided by the number
/// of pairs, which is to say that each E reaches `log_decisive`.
std::vector<bool> tally(Contest& contest, double log_decisive) {
  std::vector<std::size_t> decisive_wins(contest.contestants.size());
  for (PairResult& pair : contest.pairs) {
    if (!pair.edge) continue;
    const Evidence& evidence = pair.edge->evidence();
    const auto [better, worse] = pair.in_order();
    Contestant& leader = contest.contestants[better];
    Contestant& other = contest.contestants[worse];
    if (!evidence.suffices() && !contest.timing.strict) add_shortfall(pair, contest.spacing);
    if (!evidence.stands_out()) continue;
    (evidence.suffices() ? leader.beats : leader.ahead_of).push_back(worse);
    (evidence.suffices() ? other.beaten_by : other.behind).push_back(better);
    decisive_wins[better] += evidence.log_e >= log_decisive ? 1 : 0;
  }
  const std::size_t entrants = contest.entrants();
  std::vector<bool> beat_all(decisive_wins.size());
  for (std::size_t who = 0; who < beat_all.size(); ++who)
    beat_all[who] = entrants > 1 && decisive_wins[who] + 1 == entrants;
  return beat_all;
}

/// For each contest, each contestant's evidence of adding to the crowd, with e-BH across them all.
std::vector<std::vector<Evidence>> test_against_crowds(const Dataset& dataset,
                                                       std::vector<Contest>& contests,
                                                       const CompareOptions& options,
                                                       const Progress& progress) {
  std::size_t entrants = 0;
  for (const Contest& contest : contests) entrants += contest.contestants.size();
  std::vector<std::vector<Evidence>> claims(contests.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(claims.size(), [&](std::size_t i) {
    if (dataset.diagnostics.has(Severity::kWithholds)) {
      claims[i].resize(contests[i].contestants.size(), {.contradicted = true});
      return;
    }
    claims[i] = CrowdTest(dataset.panels[i], dataset.kind, options)
                    .evidence_of_all(dataset.baseline_is == BaselineKind::kCrowd, [&] {
                      progress.update("Testing against the crowd", done++, entrants);
                    });
  });
  std::vector<Evidence*> family;
  for (std::vector<Evidence>& all : claims) add_crowd_claims(all, family);
  set_thresholds(family, options.level);
  for (std::size_t i = 0; i < claims.size(); ++i)
    contests[i].adding_to_crowd = std::ranges::count_if(claims[i], &Evidence::suffices);
  return claims;
}

void add_histories(Contest& contest, const PairTest& pair_test) {
  constexpr std::size_t kMostHistories = 4;
  const std::size_t leader = contest.ranking.front();
  for (std::size_t rank = 1; rank < contest.ranking.size(); ++rank) {
    const std::size_t rival = contest.ranking[rank];
    if (!contest.has_all_pairs && contest.against != leader && contest.against != rival) continue;
    if (contest.pair_of(leader, rival)->edge)
      contest.histories.push_back(pair_test.history(leader, rival));
    if (rank >= kMostHistories && (contest.has_all_pairs || contest.against == leader)) break;
  }
}

/// AUCs need their rows sorted, which takes longer than all the rest. So in a large comparison only
/// the top pair has them.
void add_aucs(Contest& contest, const PairTest& pair_test) {
  constexpr std::size_t kMostRows = 1'000'000;
  constexpr std::size_t kMostPairsWithAucs = 5000;
  std::size_t rows = 0;
  for (const PairResult& pair : contest.pairs) rows += pair.rows;
  const bool for_all = rows <= kMostRows && contest.pairs.size() <= kMostPairsWithAucs;
  const PairResult* const top = contest.top_pair();
  std::vector<std::optional<AucPair>> found(for_all ? contest.pairs.size() : 0);
  parallel_for(found.size(), [&](std::size_t i) { found[i] = pair_test.aucs(contest, i); });
  if (!for_all && top != nullptr && top->rows <= kMostRows)
    found.push_back(pair_test.aucs(contest, top - contest.pairs.data()));
  for (const std::optional<AucPair>& one : found) {
    if (one) contest.aucs.push_back(*one);
  }
}

void warn_of_inverted_contestants(const std::vector<std::vector<double>>& inversions,
                                  CompareResult& result) {
  std::size_t all = 0;
  for (const Contest& contest : result.contests) all += contest.contestants.size();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < result.contests.size(); ++i) {
    const Contest& contest = result.contests[i];
    for (std::size_t who = 0; who < contest.contestants.size(); ++who) {
      if (!looks_inverted(inversions[i][who], all)) continue;
      names.push_back(quoted_name(contest.contestants[who].name, contest.group));
    }
  }
  if (names.empty()) return;
  result.diagnostics.push_back(inversion_warning(first_few(std::move(names)), result.overview));
}

void warn_of_dependent_pairs(CompareResult& result) {
  double largest = 0;
  for (const Contest& contest : result.contests) {
    for (const PairResult& pair : contest.pairs) {
      const double effect = pair.design_effect.value_or(0);
      if (!pair.cautious && is_clearly_large(effect, pair.steps))
        largest = std::max(largest, effect);
    }
  }
  if (largest > 0) result.diagnostics.push_back(dependence_warning("", largest));
}

void warn_of_wild_forecasts(const Dataset& dataset, CompareResult& result) {
  std::vector<std::string> named;
  for (std::size_t i = 0; i < result.contests.size(); ++i) {
    const Panel& panel = dataset.panels[i];
    for (const Contestant& one : result.contests[i].contestants) {
      if (one.wild_events.empty()) continue;
      const RowIndex first = one.wild_events.front();
      std::string place = time_of(panel, panel.events(dataset.kind).step_of(first));
      if (place.empty()) place = "event " + with_commas(first + 1);
      if (!panel.series_names.empty())
        place += ", " + panel.series_names[panel.frame.series[first]];
      named.push_back(fmt::format("{} of {} (the first is for {})",
                                  count_of(one.wild_events.size(), "forecast"),
                                  quoted_name(one.name, panel.group), short_name(place)));
    }
  }
  if (named.empty()) return;
  result.diagnostics.warn(
      "wild_forecasts",
      "Some forecasts score over {} times worse than the others' of the same event: {}. They count "
      "against their own forecaster, and move nobody else's rank.",
      with_commas(static_cast<std::uint64_t>(kWildRatio)), first_few(std::move(named)));
}

}  // namespace

CompareResult compare_dataset(const Dataset& given, const CompareOptions& options,
                              const Progress& progress) {
  require_level(options.level);
  if (options.final) refuse_if_strict(given);
  const std::optional<Dataset> entrants = without_nominal_baselines(given);
  const Dataset& dataset = entrants ? *entrants : given;
  const Schedule schedule(dataset, options);
  CompareResult result{overview_of(dataset), schedule.contests(), options.level, options.final,
                       dataset.diagnostics};
  std::vector<Contest>& contests = result.contests;
  std::size_t tasks = 0;
  for (const Contest& contest : contests)
    tasks += contest.pairs.size() + contest.contestants.size();
  std::vector<std::vector<double>> inversions(contests.size());
  std::atomic<std::size_t> done = 0;
  parallel_for(contests.size(), [&](std::size_t i) {
    inversions[i] = play_off(contests[i], PairTest(dataset, dataset.panels[i], options),
                             [&] { progress.update("Comparing", done++, tasks); });
    const RankRule with_skips =
        dataset.is_hub && contests[i].loss.has_unit ? RankRule::kRelative : RankRule::kAdjusted;
    contests[i].rule =
        schedule.rule().value_or(contests[i].has_skips() ? with_skips : RankRule::kMean);
  });
  const auto judged = static_cast<double>(decide_pairs(contests, options.level));
  const auto beyond_crowd = options.decoys || schedule.rule() == RankRule::kCrowd
                                ? test_against_crowds(dataset, contests, options, progress)
                                : std::vector<std::vector<Evidence>>(contests.size());
  parallel_for(contests.size(), [&](std::size_t i) {
    progress.update("Ranking", i, contests.size());
    const PairTest pair_test(dataset, dataset.panels[i], options);
    const std::vector<bool> may_win = tally(contests[i], std::log(2 * judged / options.level));
    draw_up_leaderboard(contests[i], pair_test, may_win, beyond_crowd[i], options, progress);
    add_side_figures(contests[i], dataset, pair_test, options);
    if (dataset.kind.is_one_event()) add_aucs(contests[i], pair_test);
    if (options.curves && !pair_test.withholds()) add_histories(contests[i], pair_test);
  });
  warn_of_inverted_contestants(inversions, result);
  warn_of_dependent_pairs(result);
  warn_of_wild_forecasts(dataset, result);
  std::vector<bool> is_uneven(contests.size());
  for (std::size_t i = 0; i < contests.size(); ++i)
    is_uneven[i] = std::ranges::any_of(contests[i].pairs, &PairResult::is_uneven);
  std::ranges::move(kind_of(dataset.kind).review_contests(dataset, is_uneven),
                    std::back_inserter(result.diagnostics));
  result.unmet = schedule.unmet_in(result);
  return result;
}

}  // namespace forecheck
