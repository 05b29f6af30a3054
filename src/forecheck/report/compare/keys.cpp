#include <algorithm>
#include <set>
#include <string_view>

#include "forecheck/compare/result.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

void describe_edge(Keys& keys, const Edge& edge, const std::string& leader) {
  const Evidence& evidence = edge.evidence();
  keys.about("The advantage again, its interval, and whether that is the bets'.")
      .add("estimate", edge.estimate)
      .add("lower", edge.interval.lower)
      .add("upper", edge.interval.upper)
      .add("anytime_valid", edge.interval_is_anytime);
  keys.about("Who beats the other, and whether the bets alone show it. Who beats it or is ahead.")
      .add("better", when(evidence.suffices(), leader))
      .add("proved", evidence.proved)
      .add("ahead", when(evidence.stands_out(), leader));
  keys.about("The evidence that each is better, and what e-BH asks.")
      .add("log_e_first", edge.first_better.log_e)
      .add("log_e_second", edge.second_better.log_e)
      .add("log_e_needed", evidence.log_needed);
  keys.about("The rounds that they share, and the most that were open at once.")
      .add("rounds", edge.count.rounds)
      .add("lead", edge.count.lead);
  keys.about("The usual test, two-sided, if it was run.").add("p_value", evidence.p_value);
  keys.object("diebold_mariano", "DieboldMariano", edge.t, [&](double t) {
    keys.add("statistic", t).add("p_value", evidence.p_value.value_or(1));
  });
}

void describe_pair(Keys& keys, const Contest& contest, std::size_t index) {
  const PairResult& pair = item_at(contest.pairs, index);
  const std::string& first = item_at(contest.contestants, pair.first).name;
  const std::string& second = item_at(contest.contestants, pair.second).name;
  keys.about("The rows are those that they share. With none, all below is null.")
      .add("first", first)
      .add("second", second)
      .add("group", contest.group)
      .add("rows", pair.rows);
  keys.about(
          "The second's mean score less the first's; one row's standard deviation; the same gap in "
          "log score.")
      .add("advantage", pair.advantage)
      .add("sd", pair.sd)
      .add("log_advantage", pair.log_advantage);
  keys.known(pair.edge, [&](const Edge& edge) {
    describe_edge(keys, edge, edge.first_leads() ? first : second);
  });
  keys.about("If no win is shown, about how many more would show one.")
      .known(pair.shortfall, [&](const Shortfall& more) {
        keys.add("more_rows", more.rows).add("more_steps", when(more.steps > 0, more.steps));
      });
  keys.about("Where rows share a time.").add("design_effect", pair.design_effect);
  const auto found = std::ranges::lower_bound(contest.aucs, index, {}, &AucPair::pair);
  const AucPair& aucs = item_at(contest.aucs, found - contest.aucs.begin());
  keys.about("By DeLong's method.")
      .object("auc", "AucDifference", when(found != contest.aucs.end() && aucs.pair == index, aucs),
              [&](const AucPair& auc) {
                keys.add("first", auc.first)
                    .add("second", auc.second)
                    .add("difference", auc.first - auc.second);
                keys.known(auc.interval, [&](Interval ends) {
                  keys.add("lower", ends.lower).add("upper", ends.upper);
                });
                keys.add("p_value", auc.p_value);
              });
}

void describe_place(Keys& keys, const Contest& contest, std::size_t who, bool withheld) {
  const Contestant& one = item_at(contest.contestants, who);
  const bool judged = !withheld && (contest.has_all_pairs || !contest.pairs.empty());
  const auto if_by = [&](std::string_view name, std::optional<double> loss) {
    return contest.loss.name == name ? loss : std::nullopt;
  };
  keys.about("The events that it forecast, and their share of all.")
      .add("name", one.name)
      .add("group", contest.group)
      .add("rows", one.rows)
      .add("coverage", static_cast<double>(one.rows) / static_cast<double>(contest.events));
  keys.about("From 1. The range is for `adjusted`, and for `relative` on amounts.")
      .add("rank", one.rank);
  keys.known(one.range, [&](RankRange range) {
    keys.add("rank_lower", range.best).add("rank_upper", range.worst);
  });
  keys.about("The rule, and the figure that it goes by.")
      .add("rule", info_of(contest.rule).name)
      .add("score", info_of(contest.rule).higher_is_better ? one.score : contest.shown(one.score));
  keys.about(
          "The figures of `mean`, `charged` and `relative`. In a very large field the last two are "
          "null, unless they rank it.")
      .add("brier", if_by("brier", one.mean_loss))
      .add("charged_brier", if_by("brier", one.charged_loss))
      .add("relative_skill", contest.shown(one.relative_skill));
  keys.about(
          "How many it is shown to beat, and to lose to. Whether it is the winner, and in the best "
          "set.")
      .add("wins", when(judged, one.beats.size()))
      .add("losses", when(judged, one.beaten_by.size()))
      .add("winner", when(judged && contest.has_all_pairs, contest.winner == who))
      .add("may_be_best",
           when(one.candidacy != Candidacy::kLeftOut, one.candidacy == Candidacy::kMayBeBest));
  if (!keys.wants(contest.loss.has_unit)) return;
  keys.about("For amounts, in place of the Brier scores: the one that decides, and that score.")
      .add("scored_by", contest.loss.name);
  for (const std::string_view name :
       {"wis", "crps", "scaled_wis", "mae", "mase", "rmse", "rmsse"}) {
    const bool is_plain = name == "wis" || name == "mae" || name == "rmse";
    keys.add(name, contest.loss.name == name ? contest.shown(one.mean_loss)
                   : is_plain && one.scores  ? (*one.scores)[name]
                                             : std::nullopt);
  }
  keys.about("The levels are those of the WIS.")
      .add("charged", contest.shown(one.charged_loss))
      .add("levels", when(!contest.loss.levels.empty(), contest.loss.levels));
  keys.about(
          "For a hub or a backtest. The last is the share of series in which it is better than the "
          "baseline.")
      .add("relative_mae", one.relative_mae)
      .add("coverage_50", one.coverage_50)
      .add("coverage_95", one.coverage_95)
      .add("series_won", one.series_won);
}

/// The names of those who stand so to the best set of any group.
std::vector<std::string_view> names_with(Candidacy candidacy,
                                         const std::vector<Contest>& contests) {
  std::vector<std::string_view> names;
  std::set<std::string_view> seen;
  for (const Contest& contest : contests) {
    for (const std::size_t who : contest.ranking) {
      const Contestant& one = contest.contestants[who];
      if (one.candidacy == candidacy && seen.insert(one.name).second) names.emplace_back(one.name);
    }
  }
  return names;
}

/// One list of each contest's `items` in turn, for describe(keys, contest, index).
std::pair<std::size_t, Keys::Item> joined(const std::vector<Contest>& contests, auto items,
                                          auto describe) {
  std::vector<std::size_t> starts = {0};
  for (const Contest& contest : contests) starts.push_back(starts.back() + (contest.*items).size());
  return {starts.back(), [=, &contests](Keys& keys, std::size_t index) {
            const std::size_t own = std::ranges::upper_bound(starts, index) - starts.begin() - 1;
            describe(keys, item_at(contests, own), index - starts[own]);
          }};
}

}  // namespace

void describe(Keys& keys, const CompareResult& result) {
  const std::vector<Contest>& contests = result.contests;
  const bool withheld = result.diagnostics.has(Severity::kWithholds);
  const bool has_bots = !item_at(contests, 0).bots.empty();
  std::vector<std::string> notes = notes_in(result.diagnostics, keys.caller());
  for (const std::string& note :
       {large_field_sentence(result), has_bots ? sight_sentence(result) : ""}) {
    if (!note.empty()) notes.push_back(spelled(note, keys.caller()));
  }
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes);
  keys.about("As given.").add("level", result.level);
  add_withheld(keys, result.diagnostics);
  add_unmet(keys, result.unmet);
  add_assumptions(keys, withheld || contests.empty() ? std::vector<std::string>()
                                                     : assumption_sentences(result));
  keys.about("Names, if a best set was looked for. With groups, use `may_be_best`.")
      .known(item_at(contests, 0).has_best_set, [&] {
        keys.add("best_set", names_with(Candidacy::kMayBeBest, contests))
            .add("best_set_left_out", names_with(Candidacy::kLeftOut, contests));
      });
  const auto bots =
      joined(contests, &Contest::bots, [](Keys& own, const Contest& contest, std::size_t i) {
        const BotRank& one = item_at(contest.bots, i);
        own.add("name", info_of(one.bot).name)
            .add("group", contest.group)
            .add("rule", info_of(one.rule).name)
            .add("rank", one.rank);
      });
  keys.about("Where each bot would rank, and which rule to use.")
      .each("decoys", "BotRank", bots.first, [&](std::size_t i) { bots.second(keys, i); });
  keys.add("advice",
           all_spelled(has_bots ? advice_sentences(result) : std::vector<std::string>(), keys));
  const auto places =
      joined(contests, &Contest::ranking, [&](Keys& own, const Contest& contest, std::size_t i) {
        describe_place(own, contest, item_at(contest.ranking, i), withheld);
      });
  keys.about("The forecasters, best first, and each two of them.")
      .each("ranking", "Place", places.first, [&](std::size_t i) { places.second(keys, i); });
  const auto pairs = joined(contests, &Contest::pairs, describe_pair);
  keys.long_list("pairs", "Pair", pairs.first, pairs.second);
}

}  // namespace forecheck::report
