#include <algorithm>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json pair_json(const Contest& contest, const PairResult& pair) {
  const std::string& first = contest.contestants[pair.first].name;
  const std::string& second = contest.contestants[pair.second].name;
  const auto edge_json = [&](const Edge& edge) -> Json {
    return {{"estimate", edge.estimate},
            {"lower", edge.interval.lower},
            {"upper", edge.interval.upper},
            {"better", when(edge.is_settled(), edge.first_leads() ? first : second)},
            {"log_e_first", edge.first_better.log_e},
            {"log_e_second", edge.second_better.log_e},
            {"log_e_needed", edge.first_better.log_needed},
            {"p_value",
             edge.first_better.p_value ? edge.first_better.p_value : edge.second_better.p_value}};
  };
  const auto& test = pair.diebold_mariano;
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
              {"diebold_mariano",
               test ? Json{{"statistic", test->statistic}, {"p_value", test->p_value}} : Json()},
              {"design_effect", pair.design_effect},
              {"if_independent", pair.if_independent ? edge_json(*pair.if_independent) : Json()}};
}

Json place_json(const Contest& contest, std::size_t rank, bool judged) {
  const Contestant& one = contest.contestants[contest.ranking[rank]];
  const bool is_brier = contest.ranked_by == RankedBy::kBrier;
  Json json = {{"name", one.name},
               {"group", contest.group},
               {"rank", rank + 1},
               {"rows", one.rows},
               {"coverage", static_cast<double>(one.rows) / static_cast<double>(contest.events)},
               {"brier", when(is_brier, one.brier)},
               {"charged_brier", when(is_brier, one.charged_brier)},
               {"relative_skill", one.relative_skill},
               {"wins", when(judged, one.beats.size())},
               {"losses", when(judged, one.beaten_by.size())},
               {"winner", when(judged, contest.winner == contest.ranking[rank])}};
  if (is_brier) return json;
  const bool is_wis = contest.ranked_by == RankedBy::kWis;
  return json + Json{{"wis", when(is_wis, one.brier)},
                     {"crps", when(!is_wis, one.brier)},
                     {"charged", one.charged_brier},
                     {"levels", when(is_wis, contest.levels)}};
}

}  // namespace
}  // namespace forecheck::report

namespace forecheck {

void stream_json(const CompareResult& result, Caller caller, const TextSink& sink) {
  using namespace report;
  const std::optional<std::string> withheld = withheld_in(result.diagnostics, caller);
  Json json = {{"notes", notes_in(result.diagnostics, caller)},
               {"level", result.level},
               {"verdicts_withheld", withheld},
               {"ranking", Json::array()},
               {"pairs", Json::array()}};
  std::vector<std::size_t> ends;  // Of each contest's pairs.
  for (const Contest& contest : result.contests) {
    for (std::size_t rank = 0; rank < contest.ranking.size(); ++rank) {
      json["ranking"].push_back(place_json(contest, rank, !withheld));
    }
    ends.push_back((ends.empty() ? 0 : ends.back()) + contest.pairs.size());
  }
  const auto pair = [&](std::size_t index) {
    const auto end = std::ranges::upper_bound(ends, index);
    const Contest& contest = result.contests[end - ends.begin()];
    return pair_json(contest, contest.pairs[index + contest.pairs.size() - *end]);
  };
  dump(result.diagnostics, caller, std::move(json), {"pairs", ends.back(), pair}, sink);
}

}  // namespace forecheck
