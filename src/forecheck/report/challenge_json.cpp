#include <array>

#include "forecheck/hardness/result.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

const char* opponent_name(Opponent nature) {
  constexpr std::array kNames = {"question", "lucky_liar", "single", "turns", "machines",
                                 "mixture",  "own",        "advice", "seed",  "random_seed"};
  return kNames.at(static_cast<std::size_t>(nature));
}

Json game_json(const Played& played) {
  constexpr std::array kRoles = {"truth", "honest", "ignorant", "given"};
  return {{"nature", opponent_name(played.nature)},
          {"days", played.days},
          {"forecaster", played.forecaster},
          {"role", kRoles.at(static_cast<std::size_t>(played.role))},
          {"trials", played.trials},
          {"passed", played.passed},
          {"log_mass", played.log_mass},
          {"fails_from", played.fails_from},
          {"fails_by", played.fails_by}};
}

Json impostor_json(const std::optional<Impostor>& found) {
  if (!found) return nullptr;
  return {{"sequence", found->sequence},
          {"tries", found->tries},
          {"seed", found->seed},
          {"distance", found->distance},
          {"pass_lower", found->pass_lower}};
}

Json facts_json(const DiagonalFacts& facts) {
  Json json = {{"challenge", "diagonal"},
               {"tapes", facts.tapes},
               {"fresh_tape_bound", facts.fresh_tape_bound}};
  for (const auto& [nature, days] : facts.sequences)
    json["sequences"][opponent_name(nature)] = days;
  return json;
}

Json facts_json(const FactoringFacts& facts) {
  return {{"challenge", "factoring"},
          {"number", facts.number},
          {"bits", facts.bits},
          {"gave_up", facts.gave_up}};
}

Json facts_json(const PspaceFacts& facts) {
  return {{"challenge", "pspace"},
          {"variables", facts.variables},
          {"clauses", facts.clauses},
          {"rounds", facts.rounds},
          {"truth_error", facts.truth_error},
          {"answer_error", facts.answer_error}};
}

Json facts_json(const PermutationFacts& facts) {
  return {{"challenge", "permutation"},
          {"bits", facts.bits},
          {"prime", facts.prime},
          {"generator", facts.generator},
          {"image", facts.image}};
}

Json facts_json(const ImpostorFacts& facts) {
  Json dependence;
  if (const auto& sample = facts.dependence) {
    dependence = {{"sampled_seeds", sample->sampled_seeds},
                  {"accepted_seeds", sample->accepted_seeds},
                  {"entropy_of_days", sample->entropy_of_days}};
  }
  return {{"challenge", "impostor"},
          {"check", facts.check},
          {"randomized", facts.randomized},
          {"least_distance", facts.least_distance},
          {"seed_bits", when(facts.seed_bits > 0, facts.seed_bits)},
          {"by_advice", impostor_json(facts.by_advice)},
          {"by_seed", impostor_json(facts.by_seed)},
          {"dependence", dependence}};
}

Json answer_json(std::monostate /*none*/) { return nullptr; }
Json answer_json(const auto& answer) { return answer; }

}  // namespace

std::string json_of(const ChallengeResult& result, Caller caller) {
  Json json = {{"challenge", nullptr},
               {"answer", std::visit([](const auto& a) { return answer_json(a); }, result.answer)}};
  json.update(std::visit([](const auto& facts) { return facts_json(facts); }, result.facts));
  json.update({{"epsilon", result.epsilon}, {"extractor", nullptr}});
  if (const auto& used = result.extractor) {
    json["extractor"] = {{"forecaster", used->forecaster},
                         {"trials", used->trials},
                         {"most_trials", used->most_trials}};
  }
  json["games"] = each(result.games, game_json);
  return dump(result.diagnostics, caller, std::move(json));
}

}  // namespace forecheck::report
