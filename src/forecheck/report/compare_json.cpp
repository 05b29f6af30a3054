#include "forecheck/report/compare.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/json_values.hpp"

namespace forecheck {
namespace {

Json edge_json(const std::optional<Edge>& known, const std::string& first,
               const std::string& second) {
  const Edge edge = known.value_or(Edge());
  Json json;
  json["estimate"] = number(edge.estimate);
  json["lower"] = number(edge.interval.lower);
  json["upper"] = number(edge.interval.upper);
  json["better"] = edge.is_settled() ? Json(edge.first_leads() ? first : second) : Json();
  json["log_e_first"] = number(edge.first_better.log_e);
  json["log_e_second"] = number(edge.second_better.log_e);
  json["log_e_needed"] = edge.first_better.log_needed;
  if (!known) {
    for (Json& value : json) value = nullptr;
  }
  return json;
}

Json pair_json(const Contest& contest, const PairResult& pair) {
  const std::string& first = contest.contestants[pair.first].name;
  const std::string& second = contest.contestants[pair.second].name;
  Json json;
  json["first"] = first;
  json["second"] = second;
  json["group"] = or_null(contest.group);
  json["rows"] = pair.rows;
  json["advantage"] = number(pair.advantage);
  json.update(edge_json(pair.edge, first, second));
  json["more_rows"] = or_null(pair.more_rows);
  json["sd"] = number(pair.sd);
  json["log_advantage"] = number(pair.log_advantage);
  const auto& test = pair.diebold_mariano;
  json["diebold_mariano"] =
      test ? Json{{"statistic", test->statistic}, {"p_value", test->p_value}} : Json();
  json["design_effect"] = number(pair.design_effect);
  json["if_independent"] =
      pair.if_independent ? edge_json(pair.if_independent, first, second) : Json();
  return json;
}

Json place_json(const Contest& contest, std::size_t rank, bool withheld) {
  const Contestant& contestant = contest.contestants[contest.ranking[rank]];
  Json json;
  json["name"] = contestant.name;
  json["group"] = or_null(contest.group);
  json["rank"] = rank + 1;
  json["rows"] = contestant.rows;
  json["coverage"] = static_cast<double>(contestant.rows) / static_cast<double>(contest.events);
  json["brier"] = number(contestant.brier);
  json["charged_brier"] = contestant.charged_brier;
  json["wins"] = withheld ? Json() : Json(contestant.beats.size());
  json["losses"] = withheld ? Json() : Json(contestant.beaten_by.size());
  json["winner"] = withheld ? Json() : Json(contest.winner == contest.ranking[rank]);
  return json;
}

}  // namespace

std::string to_json(const CompareResult& result) {
  Json json = report_json(result.diagnostics);
  json["notes"] = notes_in(result.diagnostics);
  json["level"] = result.level;
  json["verdicts_withheld"] = or_null(withheld_in(result.diagnostics));
  Json ranking = Json::array();
  Json pairs = Json::array();
  for (const Contest& contest : result.contests) {
    for (std::size_t rank = 0; rank < contest.ranking.size(); ++rank) {
      ranking.push_back(place_json(contest, rank, withheld_in(result.diagnostics).has_value()));
    }
    for (const PairResult& pair : contest.pairs) pairs.push_back(pair_json(contest, pair));
  }
  json["ranking"] = std::move(ranking);
  json["pairs"] = std::move(pairs);
  return dump(json);
}

}  // namespace forecheck
