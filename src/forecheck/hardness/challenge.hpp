#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/game/players.hpp"
#include "forecheck/hardness/bits.hpp"
#include "forecheck/hardness/result.hpp"

// Each challenge plays an honest forecaster and ignorant ones against its check.

namespace forecheck::hardness {

struct Formula;

struct Entrant {
  std::string label;
  Role role;
  ForecasterChoice choice;
};

struct Lineup {
  /// Where there is one, the extractor works on it, or the sequences are built against it.
  /// It is never `truth`.
  std::optional<Entrant> given = {};
  std::vector<Entrant> ignorant = {};
  double epsilon = 0;
  std::uint64_t seed = 0;
  Progress progress = {};
};

inline constexpr std::size_t kMostPaddedBits = 256;

struct FactoringQuestion {
  std::string number = {};  ///< In decimal. If it is empty, a random semiprime.
  std::size_t bits = 0;     ///< Of that semiprime.
  bool padded = false;
  double seconds = 0;  ///< The honest forecaster's deadline.
};

[[nodiscard]] ChallengeResult challenge_factoring(const FactoringQuestion& question,
                                                  const Lineup& lineup);

[[nodiscard]] ChallengeResult challenge_pspace(const Formula& formula, const Lineup& lineup);

/// There are at least 2 * bits days.
[[nodiscard]] ChallengeResult challenge_permutation(std::size_t bits, std::size_t days,
                                                    const Lineup& lineup);

/// Without `days`, each game lasts as long as its bound needs. `tapes` are for the mixture.
[[nodiscard]] ChallengeResult challenge_diagonal(std::optional<std::size_t> days, std::size_t tapes,
                                                 const Lineup& lineup);

struct ImpostorQuestion {
  Factory<Check> check;
  double alpha = 0;
  double beta = 0;
  std::size_t days = 0;
  std::uint64_t trials = 0;  ///< For each rate that is measured.
};

[[nodiscard]] ChallengeResult challenge_impostor(const ImpostorQuestion& question,
                                                 const Lineup& lineup);

// What the challenges share.

/// The forecaster of the nature that emits these days.
[[nodiscard]] Entrant truth_entrant(Bits days);

/// The verdict on a forecaster whose outcomes are fixed.
[[nodiscard]] Verdict face(Forecaster& forecaster, BitSpan days, Check& check, std::uint64_t seed,
                           std::uint64_t trial = 0);

}  // namespace forecheck::hardness
