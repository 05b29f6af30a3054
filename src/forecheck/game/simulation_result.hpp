#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/core/diagnostic.hpp"
#include "forecheck/game/simulation.hpp"
#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck {

/// A rate, with a Clopper-Pearson interval.
struct Rate {
  std::uint64_t count = 0;
  std::uint64_t trials = 0;
  Interval interval;

  [[nodiscard]] double value() const noexcept {
    return static_cast<double>(count) / static_cast<double>(trials);
  }
};

/// The lowest or highest of the natures' rates. Its interval allows for the choice among them.
struct ExtremeRate {
  std::size_t nature = 0;
  Rate rate;
};

/// The definitions of Chung, Lui and Pass, measured over a pool.
struct PoolFigures {
  ExtremeRate completeness;    ///< Definition 9: the truth's lowest pass rate.
  ExtremeRate weak_soundness;  ///< Definition 14: the forecaster's lowest pass rate.
  /// Fortnow and Vohra, section 2: the lowest share of sequences that it nearly always passes.
  std::optional<ExtremeRate> sequences;
  /// Definition 15: the natures on which its pass rate was above epsilon. Those on which it truly
  /// is number from `surely_above` to `possibly_above`.
  std::size_t above = 0;
  std::size_t surely_above = 0;
  std::size_t possibly_above = 0;
};

/// Definition 16.
struct StrongSoundness {
  ExtremeRate passed_far;  ///< The highest rate of passing while beyond the distance.
  std::uint64_t far = 0;   ///< Games beyond the distance, over all natures.
  double mean_distance = 0;
};

struct SimulatedNature {
  std::string spec;
  std::string label;
  NatureTally tally;
};

/// Each interval misses with probability at most `level`.
struct SimulationResult {
  std::string check;  ///< These three are for a person to read.
  std::string forecaster;
  std::string source;
  bool forecaster_is_truth = false;
  std::size_t days = 0;
  std::uint64_t seed = 0;
  double level = kDefaultLevel;
  Measures measures;

  Rate pass_rate;  ///< Over all the games.
  Remark passes;
  Remark vacuous_passes;
  Remark undefined;
  std::vector<SimulatedNature> natures;
  std::optional<PoolFigures> pool;  ///< When the truth played too.
  std::optional<StrongSoundness> strong_soundness;
  Diagnostics diagnostics;
};

/// From the tally of all the games. The caller fills in the names.
[[nodiscard]] SimulationResult summarise(const Simulation& simulation, const SimulationTally& tally,
                                         double level);

}  // namespace forecheck
