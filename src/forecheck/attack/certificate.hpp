#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "forecheck/attack/games/arena.hpp"
#include "forecheck/attack/portfolio/recipe.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/trials.hpp"

namespace forecheck::attacking {

/// The attackers that training games chose. Round one needs no choosing.
struct Finalists {
  Strategy trained;
  std::optional<Recipe> tuned = {};
};

/// Games passed against one nature, by forecasters that met the same outcomes.
struct Passes {
  std::uint64_t games = 0;
  std::uint64_t honest = 0;
  std::uint64_t first_round = 0;
  std::uint64_t cheater = 0;
  std::uint64_t tuned = 0;

  bool operator==(const Passes&) const = default;
};

struct CertificateTally {
  std::vector<Passes> natures = {};

  void merge(const CertificateTally& other);
  bool operator==(const CertificateTally&) const = default;
};

/// Some of a certificate's games: each of these trials against each of these natures.
struct Heat {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::vector<std::uint8_t> left_out = {};  ///< By nature. Empty if all play.
};

/// Has `play` play all the trials, but after the first few leaves out each nature on which nobody,
/// not even the truth, could still reach the bar. That can lower a bound, and never raise one.
[[nodiscard]] CertificateTally play_heats(std::uint64_t trials, double bar,
                                          const std::function<CertificateTally(const Heat&)>& play);

/// Fresh games for the finalists: a trial is one game against each opponent.
struct Certificate {
  const Arena& arena;
  const Finalists& finalists;
  const Pool& opponents;  ///< The arena's pool, or other natures with its classes and state bits.
  Progress progress = {};

  /// However a range of trials is split, the tallies merge to the same.
  [[nodiscard]] CertificateTally run(const Heat& heat) const;
};

/// Fresh games of a round's forecaster against natures drawn by its own weights. There it is the
/// truth, so a failure is the check's own false alarm.
[[nodiscard]] Tally play_own_mixture(const Arena& arena, const Round& round, std::uint64_t trials,
                                     const Progress& progress = {});

}  // namespace forecheck::attacking
