#include <array>

#include "forecheck/attack/result.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json rates_json(const PassRates& rates) {
  return {{"honest", rates.honest},
          {"first_round", rates.first_round},
          {"cheater", rates.cheater},
          {"cheater_lower", rates.cheater_lower}};
}

Json pool_json(const PoolResult& pool) {
  const auto nature = [](const NatureResult& one) {
    return Json{{"name", one.label}, {"spec", one.spec}} + rates_json(one.rates);
  };
  return {{"pool", pool.name},
          {"pool_size", pool.size},
          {"beaten", pool.beaten},
          {"worst", rates_json(pool.worst)},
          {"natures", each(pool.natures, nature)}};
}

Json obstacle_json(const Obstacle& obstacle) {
  constexpr std::array kReasons = {"nature", "mixture", "too_few_trials", "too_few_rounds"};
  Json json = {{"reason", kReasons.at(static_cast<std::size_t>(obstacle.kind))},
               {"honest", obstacle.honest}};
  for (const Share& share : obstacle.natures) {
    json["natures"].push_back({{"name", share.label}, {"weight", share.weight}});
  }
  return json;
}

}  // namespace

std::string json_of(const AttackResult& result, Caller caller) {
  Json json = {{"notes", notes_in(result.diagnostics, caller)},
               {"verdict", result.gameable ? "gameable" : "resisted"},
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
