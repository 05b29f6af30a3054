#include <algorithm>
#include <set>
#include <string_view>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/report/compare/parts.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json auc_json(const Contest& contest, std::size_t pair) {
  const auto auc = std::ranges::lower_bound(contest.aucs, pair, {}, &AucPair::pair);
  if (auc == contest.aucs.end() || auc->pair != pair) return {};
  return {{"first", auc->first},
          {"second", auc->second},
          {"difference", auc->first - auc->second},
          {"lower", auc->interval ? Json(auc->interval->lower) : Json()},
          {"upper", auc->interval ? Json(auc->interval->upper) : Json()},
          {"p_value", auc->p_value}};
}

Json pair_json(const Contest& contest, std::size_t index) {
  const PairResult& pair = contest.pairs[index];
  const std::string& first = contest.contestants[pair.first].name;
  const std::string& second = contest.contestants[pair.second].name;
  const auto edge_json = [&](const Edge& edge) -> Json {
    const Evidence& evidence = edge.evidence();
    const std::string& leader = edge.first_leads() ? first : second;
    return {{"estimate", edge.estimate},
            {"lower", edge.interval.lower},
            {"upper", edge.interval.upper},
            {"anytime_valid", edge.interval_is_anytime},
            {"better", when(evidence.suffices(), leader)},
            {"proved", evidence.proved},
            {"ahead", when(evidence.stands_out(), leader)},
            {"log_e_first", edge.first_better.log_e},
            {"log_e_second", edge.second_better.log_e},
            {"log_e_needed", evidence.log_needed},
            {"p_value", evidence.p_value},
            {"rounds", edge.count.rounds},
            {"lead", edge.count.lead},
            {"diebold_mariano",
             edge.t ? Json{{"statistic", *edge.t}, {"p_value", evidence.p_value}} : Json()}};
  };
  return Json{{"first", first},
              {"second", second},
              {"group", contest.group},
              {"rows", pair.rows},
              {"advantage", pair.advantage}} +
         (pair.edge ? edge_json(*pair.edge) : blanked(edge_json({}))) +
         Json{{"more_rows", pair.shortfall ? Json(pair.shortfall->rows) : Json()},
              {"more_steps",
               pair.shortfall && pair.shortfall->steps > 0 ? Json(pair.shortfall->steps) : Json()},
              {"sd", pair.sd},
              {"log_advantage", pair.log_advantage},
              {"design_effect", pair.design_effect},
              {"auc", auc_json(contest, index)}};
}

Json place_json(const Contest& contest, std::size_t who, bool withheld) {
  const Contestant& one = contest.contestants[who];
  const bool judged = !withheld && (contest.has_all_pairs || !contest.pairs.empty());
  const bool is_brier = contest.ranked_by == RankedBy::kBrier;
  Json json = {{"name", one.name},
               {"group", contest.group},
               {"rank", one.rank},
               {"rank_lower", one.range ? Json(one.range->best) : Json()},
               {"rank_upper", one.range ? Json(one.range->worst) : Json()},
               {"rule", info_of(contest.rule).name},
               {"score", one.score},
               {"rows", one.rows},
               {"coverage", static_cast<double>(one.rows) / static_cast<double>(contest.events)},
               {"brier", when(is_brier, one.brier)},
               {"charged_brier", when(is_brier, one.charged_brier)},
               {"relative_skill", one.relative_skill},
               {"wins", when(judged, one.beats.size())},
               {"losses", when(judged, one.beaten_by.size())},
               {"winner", when(judged && contest.has_all_pairs, contest.winner == who)},
               {"may_be_best", when(one.candidacy != Candidacy::kLeftOut,
                                    one.candidacy == Candidacy::kMayBeBest)}};
  if (is_brier) return json;
  const bool is_wis = contest.ranked_by == RankedBy::kWis;
  return json + Json{{"wis", when(is_wis, one.brier)},
                     {"crps", when(!is_wis, one.brier)},
                     {"charged", one.charged_brier},
                     {"levels", when(is_wis, contest.levels)}};
}

/// The names of those who stand so to the best set of any group. Null if none was looked for.
Json names_with(Candidacy candidacy, const std::vector<Contest>& contests) {
  if (!contests.front().has_best_set) return {};
  Json names = Json::array();
  std::set<std::string_view> seen;
  for (const Contest& contest : contests) {
    for (const std::size_t who : contest.ranking) {
      const Contestant& one = contest.contestants[who];
      if (one.candidacy == candidacy && seen.insert(one.name).second) names.push_back(one.name);
    }
  }
  return names;
}

Json bots_json(const std::vector<Contest>& contests) {
  Json bots = Json::array();
  for (const Contest& contest : contests) {
    for (const BotRank& one : contest.bots) {
      bots.push_back({{"name", info_of(one.bot).name},
                      {"group", contest.group},
                      {"rule", info_of(one.rule).name},
                      {"rank", one.rank}});
    }
  }
  return bots;
}

}  // namespace
}  // namespace forecheck::report

namespace forecheck {

void stream_json(const CompareResult& result, Caller caller, const TextSink& sink) {
  using namespace report;
  const std::optional<std::string> withheld = withheld_in(result.diagnostics, caller);
  const auto spell = [&](const std::string& words) { return spelled(words, caller); };
  const bool has_bots = !result.contests.front().bots.empty();
  std::vector<std::string> notes = notes_in(result.diagnostics, caller);
  for (const std::string& note :
       {large_field_sentence(result), has_bots ? sight_sentence(result) : ""}) {
    if (!note.empty()) notes.push_back(spell(note));
  }
  Json json = {{"notes", notes},
               {"level", result.level},
               {"verdicts_withheld", withheld},
               {"unmet", each(result.unmet, spell)},
               {"best_set", names_with(Candidacy::kMayBeBest, result.contests)},
               {"best_set_left_out", names_with(Candidacy::kLeftOut, result.contests)},
               {"decoys", bots_json(result.contests)},
               {"advice", has_bots ? each(advice_sentences(result), spell) : Json::array()},
               {"ranking", Json::array()},
               {"pairs", Json::array()}};
  std::vector<std::size_t> ends;  // Of each contest's pairs.
  for (const Contest& contest : result.contests) {
    for (const std::size_t who : contest.ranking)
      json["ranking"].push_back(place_json(contest, who, withheld.has_value()));
    ends.push_back((ends.empty() ? 0 : ends.back()) + contest.pairs.size());
  }
  const auto pair = [&](std::size_t index) {
    const auto end = std::ranges::upper_bound(ends, index);
    const Contest& contest = result.contests[end - ends.begin()];
    return pair_json(contest, index + contest.pairs.size() - *end);
  };
  dump(result.diagnostics, caller, std::move(json), {"pairs", ends.back(), pair}, sink);
}

}  // namespace forecheck
