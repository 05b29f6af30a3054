#include <algorithm>
#include <utility>

#include "forecheck/api/api.hpp"
#include "forecheck/attack/schedule.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck {
namespace {

void require_sense(const SimulateOptions& options) {
  require_level(options.level);
  if (options.check.empty() == options.rule.empty()) {
    throw InputError(
        "simulate needs exactly one of ⟦--check⟧ and ⟦--rule⟧",
        "For example ⟦--check calibration⟧, or ⟦--rule ece < 0.05⟧. See forecheck list.");
  }
  if (options.nature.empty() == options.pool.empty()) {
    throw InputError(
        "simulate needs exactly one of ⟦--nature⟧ and ⟦--pool⟧",
        "For example ⟦--nature iid(p=0.3)⟧, or ⟦--pool random_markov⟧. See forecheck list.");
  }
  if (options.pool.empty() && (options.epsilon || options.replays)) {
    throw InputError("⟦--epsilon⟧ and ⟦--replays⟧ are for the figures of a ⟦--pool⟧",
                     "A pool may be one nature: write ⟦--pool⟧ in place of ⟦--nature⟧.");
  }
  if (options.segment_size && !options.distance) {
    throw InputError("⟦--segment-size⟧ only says where ⟦--distance⟧ is measured",
                     "Give a ⟦--distance⟧ too. The check has its own size, as in segment(k=10).");
  }
}

Measures measures_of(const SimulateOptions& options) {
  constexpr std::uint64_t kReplays = 40;
  const bool has_pool = !options.pool.empty();
  return {.truth = has_pool,
          .distance = options.distance,
          .segment_size = options.segment_size.value_or(1),
          .replays = has_pool ? options.replays.value_or(kReplays) : 0,
          .epsilon = options.epsilon.value_or(Measures().epsilon)};
}

/// A pool may be a file's name, which need not be a catalog string.
std::string pool_label(const std::string& pool) {
  constexpr std::size_t kLongest = 60;
  return pool.size() <= kLongest ? printable(pool) : in_quotes(pool);
}

Simulation set_up(const SimulateOptions& options, Diagnostics& notes) {
  require_sense(options);
  Simulation simulation;
  const Levels levels = attacking::levels_of(options.levels);
  simulation.check = make_check(options.rule.empty() ? options.check : rule_spec(options.rule),
                                options.level, levels);
  simulation.forecaster = make_forecaster(options.forecaster, levels);
  if (options.pool.empty()) {
    SourceChoice source = make_source(options.nature, levels);
    simulation.natures = {std::move(source.nature)};
    simulation.other_source = std::move(source.other);
  } else {
    simulation.natures = make_pool(options.pool, options.days, &notes, levels);
  }
  simulation.days = options.days;
  simulation.trials = options.trials.value_or(options.pool.empty() ? 1000 : 100);
  simulation.seed = options.seed;
  simulation.measures = measures_of(options);
  simulation.validate();
  if (!levels.empty()) require_playable(*simulation.check(), levels, options.days);
  return simulation;
}

SimulationTally play_here(const Simulation& simulation, std::uint64_t first, std::uint64_t end,
                          const RunOptions& run) {
  return run.on_threads([&] { return simulation.run(first, end, run.progress); });
}

}  // namespace

SimulationTally simulate_part(const SimulateOptions& options, std::uint64_t first,
                              std::uint64_t end, const RunOptions& run) {
  Diagnostics notes;
  const Simulation simulation = set_up(options, notes);
  // A pool's file may be shorter on this machine. The caller learns that from its checksum.
  end = std::min(end, simulation.games());
  return play_here(simulation, std::min(first, end), end, run);
}

SimulationResult simulate(const SimulateOptions& options, const RunOptions& run,
                          const PlayGames& play) {
  Diagnostics notes;
  const Simulation simulation = set_up(options, notes);
  const SimulationTally tally =
      play ? play(simulation.games()) : play_here(simulation, 0, simulation.games(), run);
  SimulationResult result = summarise(simulation, tally, options.level);
  result.check = options.rule.empty() ? spec_label(options.check) : printable(options.rule);
  result.forecaster = spec_label(options.forecaster);
  if (!options.levels.empty()) result.forecaster += ", at the levels " + printable(options.levels);
  result.source = options.pool.empty() ? result.natures.front().label : pool_label(options.pool);
  result.diagnostics = std::move(notes);
  if (const std::size_t days = simulation.forecaster.days; days != 0 && days != options.days) {
    result.diagnostics.warn(
        "cheater_horizon",
        "The cheater was built for games of {}, so what the attack showed does not apply to these.",
        count_of(days, "day"));
  }
  if (options.distance && !options.segment_size && result.check.starts_with("segment(")) {
    result.diagnostics.warn("distance_every_day",
                            "The segment check reads only each segment's first forecast, and "
                            "bounds the distance on those days alone. This run measured it on "
                            "every day; ⟦--segment-size K⟧ measures it there.");
  }
  return result;
}

}  // namespace forecheck
