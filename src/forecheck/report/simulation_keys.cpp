#include "forecheck/game/simulation_result.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

void add_rate(Keys& keys, const char* name, const Rate& rate) {
  keys.add(name, rate.value()).add("lower", rate.interval.lower).add("upper", rate.interval.upper);
}

void add_extreme(Keys& keys, const char* name, const ExtremeRate& extreme) {
  add_rate(keys.about("`nature` is an index into `natures`, from 0."), name, extreme.rate);
  keys.add("nature", extreme.nature);
}

void add_definitions(Keys& keys, const SimulationResult& result) {
  const Measures& measures = result.measures;
  const auto share = [&](std::size_t natures) {
    return static_cast<double>(natures) / static_cast<double>(result.natures.size());
  };
  keys.about("The papers' definitions, where they were measured.");
  keys.object("completeness", "LowestRate", result.pool,
              [&](const PoolFigures& pool) { add_extreme(keys, "pass_rate", pool.completeness); });
  keys.object("weak_soundness", "LowestRate", result.pool, [&](const PoolFigures& pool) {
    add_extreme(keys, "pass_rate", pool.weak_soundness);
  });
  keys.object("soundness", "Soundness", result.pool, [&](const PoolFigures& pool) {
    keys.add("share", share(pool.above))
        .add("lower", share(pool.surely_above))
        .add("upper", share(pool.possibly_above))
        .add("epsilon", measures.epsilon);
  });
  keys.object("reliable_sequences", "ReliableSequences",
              result.pool ? result.pool->sequences : std::nullopt, [&](const ExtremeRate& lowest) {
                add_extreme(keys, "share", lowest);
                keys.add("replays", measures.replays);
              });
  keys.object("strong_soundness", "StrongSoundness", result.strong_soundness,
              [&](const StrongSoundness& strong) {
                add_extreme(keys, "rate", strong.passed_far);
                keys.add("distance", measures.distance.value_or(0))
                    .add("mean_distance", strong.mean_distance)
                    .add("far", strong.far);
              });
}

}  // namespace

void describe(Keys& keys, const SimulationResult& result) {
  const Measures& measures = result.measures;
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes_in(result.diagnostics, keys.caller()));
  keys.about("The settings.")
      .add("check", result.check)
      .add("forecaster", result.forecaster)
      .add("days", result.days)
      .add("seed", result.seed)
      .add("level", result.level);
  keys.about("Over all the games.")
      .add("trials", result.pass_rate.trials)
      .add("passed", result.pass_rate.count);
  add_rate(keys, "pass_rate", result.pass_rate);
  keys.about("Passes that proved nothing, and games that could not be judged.")
      .add("vacuous", result.vacuous_passes.games)
      .add("undefined", result.undefined.games);
  add_definitions(keys, result);
  keys.about("Each one's counts.")
      .list("natures", "SimulatedNature", result.natures, [&](const SimulatedNature& nature) {
        const NatureTally& tally = nature.tally;
        keys.add("nature", nature.spec)
            .add("trials", tally.forecaster.trials)
            .add("passed", tally.forecaster.passed)
            .add("truth_passed", when(measures.truth, tally.truth.passed))
            .add("sequences", when(measures.replays > 0, tally.sequences.trials))
            .add("reliable_sequences", when(measures.replays > 0, tally.sequences.passed))
            .add("passed_far", when(measures.distance.has_value(), tally.passed_far));
      });
}

}  // namespace forecheck::report
