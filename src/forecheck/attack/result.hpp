#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/diagnostic.hpp"

namespace forecheck {

struct PassRates {
  double honest = 1;       ///< Of the nature's own forecaster.
  double first_round = 1;  ///< Of the Bayes mixture with equal weights.
  double cheater = 1;
  /// The chance that this is too high for any nature of the pool is at most the level.
  double cheater_lower = 1;
};

struct NatureResult {
  std::string label;
  std::string spec;
  PassRates rates;
};

struct PoolResult {
  std::string name;
  std::size_t size = 0;
  PassRates worst;         ///< Each rate's lowest, which may be on different natures.
  std::size_t beaten = 0;  ///< Natures whose cheater_lower reaches the bar for "gameable".
  /// Natures on which round one's rate reaches that bar. Where a check resists, training spends its
  /// weight on natures that cannot be won, so this may be the larger count.
  std::size_t reached_untrained = 0;
  /// In the pool's order. Of all the sequences, only the hardest are kept, hardest first.
  std::vector<NatureResult> natures;
};

/// From the training games, so no verdict rests on it.
struct RoundResult {
  double on_mixture = 0;    ///< The round's pass rate on natures drawn by its own weights.
  double worst_so_far = 0;  ///< The worst nature's mean pass rate, up to and with this round.
};

struct Share {
  std::string label;
  double weight = 0;
};

/// Why a check resisted.
struct Obstacle {
  enum class Kind : std::uint8_t {
    kNature,       ///< It fails the truth of one nature.
    kMixture,      ///< It fails the truth of a mixture of them.
    kTooFewGames,  ///< The cheater's rates reach the bar, but their bound does not.
    kTooFewRounds  ///< Every truth that was tried reaches the bar, so more rounds may.
  };

  Kind kind = Kind::kTooFewRounds;
  std::vector<Share> natures;  ///< The nature or mixture hardest for the truth: its heaviest few.
  double honest = 0;           ///< The truth's pass rate there.
};

struct AttackResult {
  bool gameable = false;
  PoolResult pool;
  std::optional<PoolResult> also_on;
  std::optional<Obstacle> obstacle;  ///< Set when the check resisted.

  std::string check;  ///< As the user gave it.
  /// The pool is every sequence, and the rates are computed rather than sampled.
  bool exact = false;
  std::size_t samples = 0;  ///< Training games for each round and nature; 0 if exact.
  std::size_t trials = 0;   ///< Fresh games for each nature; 0 if exact.
  double level = 0;
  double gameable_above = 0;
  std::uint64_t seed = 0;
  std::vector<RoundResult> history;

  Strategy cheater;
  std::string saved_to;
  Diagnostics diagnostics;
};

}  // namespace forecheck
