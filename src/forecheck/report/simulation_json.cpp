#include "forecheck/game/simulation_result.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json rate_json(const char* name, const Rate& rate) {
  return {{name, rate.value()}, {"lower", rate.interval.lower}, {"upper", rate.interval.upper}};
}

Json extreme_json(const char* name, const ExtremeRate& extreme) {
  return rate_json(name, extreme.rate) + Json{{"nature", extreme.nature}};
}

void add_pool_figures(const PoolFigures& pool, const SimulationResult& result, Json& json) {
  const auto share = [&](std::size_t natures) {
    return static_cast<double>(natures) / static_cast<double>(result.natures.size());
  };
  json["completeness"] = extreme_json("pass_rate", pool.completeness);
  json["weak_soundness"] = extreme_json("pass_rate", pool.weak_soundness);
  json["soundness"] = {{"share", share(pool.above)},
                       {"lower", share(pool.surely_above)},
                       {"upper", share(pool.possibly_above)},
                       {"epsilon", result.measures.epsilon}};
  if (!pool.sequences) return;
  json["reliable_sequences"] =
      extreme_json("share", *pool.sequences) + Json{{"replays", result.measures.replays}};
}

}  // namespace

std::string json_of(const SimulationResult& result, Caller caller) {
  const Measures& measures = result.measures;
  Json json = Json{{"notes", notes_in(result.diagnostics, caller)},
                   {"check", result.check},
                   {"forecaster", result.forecaster},
                   {"days", result.days},
                   {"seed", result.seed},
                   {"level", result.level},
                   {"trials", result.pass_rate.trials},
                   {"passed", result.pass_rate.count}} +
              rate_json("pass_rate", result.pass_rate) +
              Json{{"vacuous", result.vacuous_passes.games}, {"undefined", result.undefined.games}};
  for (const char* key :
       {"completeness", "weak_soundness", "soundness", "reliable_sequences", "strong_soundness"}) {
    json[key] = nullptr;
  }
  if (result.pool) add_pool_figures(*result.pool, result, json);
  if (const auto& strong = result.strong_soundness) {
    json["strong_soundness"] =
        extreme_json("rate", strong->passed_far) + Json{{"distance", measures.distance},
                                                        {"mean_distance", strong->mean_distance},
                                                        {"far", strong->far}};
  }
  json["natures"] = each(result.natures, [&](const SimulatedNature& nature) -> Json {
    const NatureTally& tally = nature.tally;
    return {{"nature", nature.spec},
            {"trials", tally.forecaster.trials},
            {"passed", tally.forecaster.passed},
            {"truth_passed", when(measures.truth, tally.truth.passed)},
            {"sequences", when(measures.replays > 0, tally.sequences.trials)},
            {"reliable_sequences", when(measures.replays > 0, tally.sequences.passed)},
            {"passed_far", when(measures.distance.has_value(), tally.passed_far)}};
  });
  return dump(result.diagnostics, caller, std::move(json));
}

}  // namespace forecheck::report
