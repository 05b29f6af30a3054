#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/players.hpp"
#include "forecheck/game/trials.hpp"

namespace forecheck {

/// Counts over the games against one nature. All are integers, so that they merge exactly.
struct NatureTally {
  Tally forecaster;
  Tally truth;
  /// Outcome sequences that were replayed, and those on which the forecaster's coins nearly always
  /// passed it.
  Tally sequences;
  std::uint64_t far = 0;  ///< Games in which the forecasts were beyond the distance from the truth.
  std::uint64_t passed_far = 0;
  std::uint64_t distance_units = 0;  ///< The games' distances, summed in units of kDistanceUnit.

  void merge(const NatureTally& other) noexcept;
};

inline constexpr double kDistanceUnit = 0x1p-30;

/// The games in which a check said some kind of thing, and its words in the first of them.
struct Remark {
  std::uint64_t games = 0;
  std::string first;

  void add(std::string_view words, std::uint64_t count = 1);
};

struct SimulationTally {
  std::size_t first_nature = 0;
  std::vector<NatureTally> natures;
  Remark passes;
  Remark vacuous_passes;
  Remark undefined;

  /// `later` has to cover the games that follow these.
  void merge(const SimulationTally& later);
};

/// What is measured beside the forecaster's pass rate.
struct Measures {
  bool truth = false;
  /// Strong soundness. The distance is half the L1 norm, averaged over the first day of each
  /// segment.
  std::optional<double> distance = {};
  std::size_t segment_size = 1;
  /// A sequence is replayed this often with fresh coins, and counts as nearly always passed if at
  /// most the share `epsilon` of those fail. If the forecaster has coins, only every
  /// kReplayStride-th is replayed.
  std::size_t replays = 0;
  double epsilon = 0.05;
};

inline constexpr std::uint64_t kReplayStride = 10;
inline constexpr std::size_t kMaxReplays = 1000;
inline constexpr std::size_t kMaxSimulatedNatures = std::size_t{1} << 22U;
inline constexpr std::uint64_t kMaxGames = 1'000'000'000;

/// `trials` games against each nature in turn.
struct Simulation {
  /// A source that is no nature is one member without `make`, and `other_source`.
  Pool natures;
  Factory<Source> other_source = {};
  ForecasterChoice forecaster;
  Factory<Check> check;
  std::size_t days = 0;
  std::uint64_t trials = 0;
  std::uint64_t seed = 0;
  Measures measures = {};

  [[nodiscard]] std::uint64_t games() const noexcept { return natures.size() * trials; }

  /// Throws InputError if the players do not go together, or a size is past its limit.
  void validate() const;

  /// Plays games first, ..., end - 1. However a range is split, the tallies merge to the same.
  [[nodiscard]] SimulationTally run(std::uint64_t first, std::uint64_t end,
                                    const Progress& progress = {}) const;
};

}  // namespace forecheck
