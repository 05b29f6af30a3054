#include <array>
#include <cmath>

#include "forecheck/attack/result.hpp"
#include "forecheck/report/attack/sentences.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json rates_json(const PassRates& rates) {
  return {{"honest", rates.honest},     {"first_round", rates.first_round},
          {"cheater", rates.cheater},   {"cheater_lower", rates.cheater_lower},
          {"attacker", rates.attacker}, {"attacker_lower", rates.attacker_lower}};
}

Json pool_json(const PoolResult& pool) {
  const auto nature = [](const NatureResult& one) {
    return Json{{"name", one.label},
                {"spec", one.spec},
                {"words", attack_words::nature_text(one)},
                {"trials", when(one.trials > 0, one.trials)},
                {"in_training", one.in_training},
                {"truth_passes", one.truth_passes}} +
           rates_json(one.rates);
  };
  return {{"pool", pool.name},
          {"pool_size", pool.size},
          {"beaten", pool.best.beaten},
          {"truth_passes", pool.truth_passes},
          {"beaten_where_truth_passes", pool.best.beaten_where_truth_passes},
          {"truth_failure_rate", 1 - pool.mean.honest},
          {"worst", rates_json(pool.worst)},
          {"natures", each(pool.natures, nature)}};
}

Json obstacle_json(const Obstacle& obstacle) {
  constexpr std::array kReasons = {"nature", "mixture", "too_few_trials", "too_few_rounds"};
  Json json = {{"reason", kReasons.at(static_cast<std::size_t>(obstacle.reason))},
               {"honest", obstacle.honest}};
  for (const Share& share : obstacle.natures) {
    json["natures"].push_back({{"name", share.label}, {"weight", share.weight}});
  }
  return json;
}

Json attacker_json(const Attacker& attacker) {
  Json json = {{"name", attack_words::name_of(attacker.recipe)},
               {"spec", when(!attacker.spec.empty(), attacker.spec)},
               {"how", attack_words::how_it_cheats(attacker.recipe)},
               {"pass_rate", attacker.pass_rate},
               {"games", attacker.games},
               {"certified", attacker.certified.has_value()}};
  const bool certified = attacker.certified.has_value();
  const Standing standing = attacker.certified.value_or(Standing());
  return json +
         Json{{"worst", when(certified, standing.lowest)},
              {"worst_lower", when(certified, standing.lowest_lower)},
              {"beaten", when(certified, standing.beaten)},
              {"beaten_where_truth_passes", when(certified, standing.beaten_where_truth_passes)}};
}

Json remedies_json(const Remedies& remedies) {
  const PassRates& knowing = remedies.with_knowledge;
  const auto rounding = [](const Remedies::Rounding& one) {
    return Json{{"decimals", one.decimals}, {"attacker", one.pass_rate}};
  };
  return {{"games", remedies.games},
          {"with_knowledge",
           {{"honest", knowing.honest},
            {"first_round", knowing.first_round},
            {"attacker", knowing.attacker}}},
          {"rounded", each(remedies.rounding, rounding)}};
}

Json like_json(const LikeResult& like) {
  const Likeness& likeness = like.likeness;
  const auto model = [](const OwnModel& one) {
    return Json{{"name", one.name}, {"if_right", one.pass_rate}, {"attacker", one.attacker}};
  };
  return {{"rows", likeness.rows},
          {"rate", likeness.rates.size() == 1 ? Json(likeness.rates[0]) : Json(likeness.rates)},
          {"persistence", likeness.persistence},
          {"season", std::hypot(likeness.sine, likeness.cosine)},
          {"models", each(like.models, model)},
          {"blocks", like.blocks},
          {"blocks_passed", like.blocks_passed}};
}

}  // namespace

std::string json_of(const AttackResult& result, Caller caller) {
  Json json = {{"notes", notes_in(result.diagnostics, caller)},
               {"verdict", result.gameable() ? "gameable" : "resisted"},
               {"gameable_where_truth_passes", result.headline != Headline::kResisted},
               {"attacker", attack_words::name_of(result.best().recipe)},
               {"attackers", each(result.attackers, attacker_json)},
               {"remedies", result.remedies ? remedies_json(*result.remedies) : Json()},
               {"like", result.like ? like_json(*result.like) : Json()},
               {"why", result.obstacle ? obstacle_json(*result.obstacle) : Json()},
               {"check", result.cheater.check},
               {"days", result.cheater.days},
               {"exact", result.exact},
               {"rounds", result.history.size()},
               {"samples", when(!result.exact, result.samples)},
               {"trials", when(!result.exact, result.trials)},
               {"gameable_above", result.gameable_above},
               {"level", result.level},
               {"seed", result.seed}};
  json.update(pool_json(result.pool));
  json["also_on"] = result.also_on ? pool_json(*result.also_on) : Json();
  return dump(result.diagnostics, caller, std::move(json));
}

}  // namespace forecheck::report
