#include "forecheck/game/simulation_result.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "forecheck/stats/numerics/clopper_pearson.hpp"

namespace forecheck {
namespace {

using Tallies = std::vector<NatureTally>;

Rate rate_of(const Tally& tally, double error) {
  return {tally.passed, tally.trials, clopper_pearson(tally.passed, tally.trials, error)};
}

/// Every nature's interval holds at once, by a union bound, and so the extreme one's holds for the
/// extreme rate. The natures have equally many trials.
template <class Order, class Part>
ExtremeRate extreme(const Tallies& natures, Order first, const Part& part, double level) {
  const auto found = std::ranges::min_element(
      natures, first, [&](const NatureTally& tally) { return std::invoke(part, tally).passed; });
  return {static_cast<std::size_t>(found - natures.begin()),
          rate_of(std::invoke(part, *found), level / static_cast<double>(natures.size()))};
}

PoolFigures pool_figures(const Tallies& natures, const Measures& measures, double level) {
  PoolFigures figures;
  figures.completeness = extreme(natures, std::less(), &NatureTally::truth, level);
  figures.weak_soundness = extreme(natures, std::less(), &NatureTally::forecaster, level);
  if (measures.replays > 0) {
    figures.sequences = extreme(natures, std::less(), &NatureTally::sequences, level);
  }
  std::map<std::uint64_t, std::size_t> natures_by_passes;
  for (const NatureTally& nature : natures) ++natures_by_passes[nature.forecaster.passed];
  for (const auto& [passed, count] : natures_by_passes) {
    const Rate rate = rate_of({natures.front().forecaster.trials, passed},
                              level / static_cast<double>(natures.size()));
    if (rate.value() > measures.epsilon) figures.above += count;
    if (rate.interval.lower > measures.epsilon) figures.surely_above += count;
    if (rate.interval.upper > measures.epsilon) figures.possibly_above += count;
  }
  return figures;
}

}  // namespace

SimulationResult summarise(const Simulation& simulation, const SimulationTally& tally,
                           double level) {
  SimulationResult result;
  result.forecaster_is_truth = simulation.forecaster.is_truth();
  result.days = simulation.days;
  result.seed = simulation.seed;
  result.level = level;
  result.measures = simulation.measures;
  result.passes = tally.passes;
  result.vacuous_passes = tally.vacuous_passes;
  result.undefined = tally.undefined;

  NatureTally total;
  result.natures.reserve(tally.natures.size());
  for (std::size_t j = 0; j < tally.natures.size(); ++j) {
    total.merge(tally.natures[j]);
    const PoolMember& nature = simulation.natures[j];
    result.natures.push_back({nature.spec, nature.label, tally.natures[j]});
  }
  // Rates that differ between natures only thin the count's tails (Hoeffding 1956).
  result.pass_rate = rate_of(total.forecaster, level);
  if (simulation.measures.truth) result.pool = pool_figures(tally.natures, result.measures, level);
  if (simulation.measures.distance) {
    const auto passed_far = [](const NatureTally& t) {
      return Tally{t.forecaster.trials, t.passed_far};
    };
    result.strong_soundness = {extreme(tally.natures, std::greater(), passed_far, level), total.far,
                               static_cast<double>(total.distance_units) * kDistanceUnit /
                                   static_cast<double>(total.forecaster.trials)};
  }
  return result;
}

}  // namespace forecheck
