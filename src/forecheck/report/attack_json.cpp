#include <algorithm>
#include <array>

#include "forecheck/report/attack.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/json_values.hpp"

namespace forecheck {
namespace {

void add_rates(const PassRates& rates, Json& json) {
  json["honest"] = rates.honest;
  json["first_round"] = rates.first_round;
  json["cheater"] = rates.cheater;
  json["cheater_lower"] = rates.cheater_lower;
}

void add_pool(const PoolResult& pool, Json& json) {
  json["pool"] = pool.name;
  json["pool_size"] = pool.size;
  json["beaten"] = pool.beaten;
  add_rates(pool.worst, json["worst"]);
  Json& natures = json["natures"] = Json::array();
  for (const NatureResult& nature : pool.natures) {
    Json& entry = natures.emplace_back();
    entry["name"] = nature.label;
    entry["spec"] = nature.spec;
    add_rates(nature.rates, entry);
  }
}

Json obstacle_json(const Obstacle& obstacle) {
  constexpr std::array kReasons = {"nature", "mixture", "too_few_trials", "too_few_rounds"};
  Json json;
  json["reason"] = kReasons.at(static_cast<std::size_t>(obstacle.kind));
  json["honest"] = obstacle.honest;
  for (const Share& share : obstacle.natures) {
    Json& entry = json["natures"].emplace_back();
    entry["name"] = share.label;
    entry["weight"] = share.weight;
  }
  return json;
}

}  // namespace

std::string to_json(const AttackResult& result) {
  Json json = report_json(result.diagnostics);
  json["notes"] = notes_in(result.diagnostics);
  json["verdict"] = result.gameable ? "gameable" : "resisted";
  json["why"] = result.obstacle ? obstacle_json(*result.obstacle) : Json();
  json["check"] = result.cheater.check;
  json["days"] = result.cheater.days;
  json["exact"] = result.exact;
  json["rounds"] = result.history.size();
  json["samples"] = result.exact ? Json() : Json(result.samples);
  json["trials"] = result.exact ? Json() : Json(result.trials);
  json["gameable_above"] = result.gameable_above;
  json["level"] = result.level;
  json["seed"] = result.seed;
  add_pool(result.pool, json);
  json["also_on"] = nullptr;
  if (result.also_on) add_pool(*result.also_on, json["also_on"]);
  return dump(json);
}

std::string to_json(const ReplayResult& result) {
  const Record record = result.record.view();
  Json json = report_json(result.diagnostics);
  json["notes"] = notes_in(result.diagnostics);
  json["days"] = result.days;
  json["seed"] = result.seed;
  json["blocks"] = result.blocks.size();
  json["passed"] = std::ranges::count(result.blocks, true);
  json["block_passed"] = result.blocks;
  json["labels"] = result.labels;
  json["outcomes"] = result.record.outcomes;
  Json& forecasts = json["forecasts"] = Json::array();
  for (std::size_t row = 0; row < record.rows(); ++row) {
    const std::span<const double> forecast = record.forecast(row);
    forecasts.push_back(record.kind.is_one_event()
                            ? Json(forecast[0])
                            : Json(std::vector(forecast.begin(), forecast.end())));
  }
  return dump(json);
}

}  // namespace forecheck
