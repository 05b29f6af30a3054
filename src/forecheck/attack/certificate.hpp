#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/trials.hpp"

namespace forecheck::attacking {

/// Games passed against one nature, by three forecasters that met the same outcomes.
struct Passes {
  std::uint64_t honest = 0;
  std::uint64_t first_round = 0;
  std::uint64_t cheater = 0;

  bool operator==(const Passes&) const = default;
};

struct CertificateTally {
  std::uint64_t trials = 0;
  std::vector<Passes> natures = {};

  void merge(const CertificateTally& other);
  bool operator==(const CertificateTally&) const = default;
};

/// Fresh games for a finished cheater: a trial is one game against each opponent.
struct Certificate {
  const Arena& arena;
  const Strategy& strategy;
  const Pool& opponents;  ///< The arena's pool, or other natures with its classes and state bits.
  Progress progress = {};

  /// Plays trials first, ..., end - 1. However a range is split, the tallies merge to the same.
  [[nodiscard]] CertificateTally run(std::uint64_t first, std::uint64_t end) const;
};

/// Fresh games of a round's forecaster against natures drawn by its own weights. There it is the
/// truth, so a failure is the check's own false alarm.
[[nodiscard]] Tally play_own_mixture(const Arena& arena, const Round& round, std::uint64_t trials,
                                     const Progress& progress = {});

}  // namespace forecheck::attacking
