#include <array>
#include <type_traits>

#include "forecheck/report/challenge.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/json_values.hpp"

namespace forecheck {
namespace {

const char* opponent_name(Opponent nature) {
  constexpr std::array kNames = {"question", "lucky_liar", "single", "turns", "machines",
                                 "mixture",  "own",        "advice", "seed",  "random_seed"};
  return kNames.at(static_cast<std::size_t>(nature));
}

Json json_of(const Played& played) {
  constexpr std::array kRoles = {"truth", "honest", "ignorant", "given"};
  Json json;
  json["nature"] = opponent_name(played.nature);
  json["days"] = played.days;
  json["forecaster"] = played.forecaster;
  json["role"] = kRoles.at(static_cast<std::size_t>(played.role));
  json["trials"] = played.trials;
  json["passed"] = played.passed;
  json["log_mass"] = number(played.log_mass);
  json["fails_from"] = or_null(played.fails_from);
  json["fails_by"] = or_null(played.fails_by);
  return json;
}

Json json_of(const std::optional<Impostor>& found) {
  Json json;
  if (!found) return json;
  json["sequence"] = found->sequence;
  json["tries"] = found->tries;
  json["seed"] = or_null(found->seed);
  json["distance"] = found->distance;
  json["pass_lower"] = found->pass_lower;
  return json;
}

void add_facts(Json& json, const DiagonalFacts& facts) {
  json["challenge"] = "diagonal";
  json["tapes"] = facts.tapes;
  json["fresh_tape_bound"] = facts.fresh_tape_bound;
  for (const auto& [nature, days] : facts.sequences)
    json["sequences"][opponent_name(nature)] = days;
}

void add_facts(Json& json, const FactoringFacts& facts) {
  json["challenge"] = "factoring";
  json["number"] = facts.number;
  json["bits"] = facts.bits;
  json["gave_up"] = facts.gave_up;
}

void add_facts(Json& json, const PspaceFacts& facts) {
  json["challenge"] = "pspace";
  json["variables"] = facts.variables;
  json["clauses"] = facts.clauses;
  json["rounds"] = facts.rounds;
  json["truth_error"] = facts.truth_error;
  json["answer_error"] = facts.answer_error;
}

void add_facts(Json& json, const PermutationFacts& facts) {
  json["challenge"] = "permutation";
  json["bits"] = facts.bits;
  json["prime"] = facts.prime;
  json["generator"] = facts.generator;
  json["image"] = facts.image;
}

void add_facts(Json& json, const ImpostorFacts& facts) {
  json["challenge"] = "impostor";
  json["check"] = facts.check;
  json["randomized"] = facts.randomized;
  json["least_distance"] = number(facts.least_distance);
  json["seed_bits"] = facts.seed_bits == 0 ? Json() : Json(facts.seed_bits);
  json["by_advice"] = json_of(facts.by_advice);
  json["by_seed"] = json_of(facts.by_seed);
  Json& dependence = json["dependence"];
  if (!facts.dependence) return;
  dependence["sampled_seeds"] = facts.dependence->sampled_seeds;
  dependence["accepted_seeds"] = facts.dependence->accepted_seeds;
  dependence["entropy_of_days"] = facts.dependence->entropy_of_days;
}

Json json_of(const Finding& finding) {
  Json json;
  json["figure"] = finding.figure;
  json["side"] = finding.side == Finding::Side::kAtLeast ? "at_least" : "at_most";
  json["bound"] = number(finding.bound);
  json["measured"] = number(finding.measured);
  json["lower"] = number(finding.interval.lower);
  json["upper"] = number(finding.interval.upper);
  json["trials"] = finding.trials == 0 ? Json() : Json(finding.trials);
  json["holds"] = finding.holds();
  return json;
}

}  // namespace

std::string to_json(const ChallengeResult& result) {
  Json json = report_json(result.diagnostics);
  json["challenge"] = nullptr;
  json["answer"] = std::visit(
      []<class Answer>(const Answer& answer) {
        if constexpr (std::is_same_v<Answer, std::monostate>) {
          return Json();
        } else {
          return Json(answer);
        }
      },
      result.answer);
  std::visit([&](const auto& facts) { add_facts(json, facts); }, result.facts);
  json["epsilon"] = number(result.epsilon);
  json["extractor"] = nullptr;
  if (result.extractor) {
    json["extractor"]["forecaster"] = result.extractor->forecaster;
    json["extractor"]["trials"] = result.extractor->trials;
    json["extractor"]["most_trials"] = result.extractor->most_trials;
  }
  Json& games = json["games"] = Json::array();
  for (const Played& played : result.games) games.push_back(json_of(played));
  return dump(json);
}

std::string to_json(const Reproduction& result) {
  Json json = report_json({});
  json["holds"] = result.holds();
  json["level"] = result.level;
  for (const ReproducedResult& each : result.results) {
    Json& entry = json["results"].emplace_back();
    entry["name"] = each.name;
    entry["source"] = each.source;
    entry["claim"] = each.claim;
    entry["experiment"] = each.experiment;
    entry["holds"] = each.holds();
    for (const Finding& finding : each.findings) entry["findings"].push_back(json_of(finding));
  }
  return dump(json);
}

}  // namespace forecheck
