#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/attack/portfolio/recipe.hpp"
#include "forecheck/attack/strategy.hpp"
#include "forecheck/core/checksum.hpp"
#include "forecheck/core/diagnostic.hpp"

namespace forecheck {

enum class Headline : std::uint8_t {
  kResisted,
  kPartly,  ///< Gameable on most natures, or on most of those where the truth passes.
  /// Gameable on kNearlyAll of the natures where the truth passes, or of all if it passes on none.
  kWhereTruthPasses,
  kEverywhere
};

inline constexpr double kNearlyAll = 0.9;

/// The chance that any lower bound is too high, for any attacker and nature, is at most the level.
struct PassRates {
  double honest = 1;       ///< Of the nature's own forecaster.
  double first_round = 1;  ///< Of the Bayes mixture with equal weights.
  double cheater = 1;      ///< Of the trained one.
  double cheater_lower = 1;
  double attacker = 1;  ///< Of the best attacker, which may be either of those.
  double attacker_lower = 1;
};

struct NatureResult {
  std::string label;
  std::string spec;
  PassRates rates;
  bool truth_passes = false;  ///< It is held to the same bar and bound as an attacker.
  std::uint64_t trials = 0;   ///< Fewer than were asked for, if everyone plainly failed.
  bool in_training = true;
  std::string words = {};
};

/// A nature is beaten when an attacker's lower bound there reaches the bar for "gameable".
struct Standing {
  double lowest = 1;
  double lowest_lower = 1;
  std::size_t beaten = 0;
  std::size_t beaten_where_truth_passes = 0;
};

struct PoolResult {
  std::string name;
  std::size_t size = 0;
  PassRates worst;  ///< Each rate's lowest, which may be on different natures.
  PassRates mean;
  std::size_t truth_passes = 0;  ///< On so many natures.
  Standing best;                 ///< Of the best attacker.
  /// In the pool's order. Of all the sequences, only the hardest are kept, hardest first.
  std::vector<NatureResult> natures;
};

struct Attacker {
  Recipe recipe;
  double pass_rate = 0;  ///< Over fresh games, spread evenly on the pool.
  std::uint64_t games = 0;
  std::optional<Standing> certified = {};  ///< Set for those that played the whole certificate.
  std::string spec = {};  ///< A catalog string. Empty for a trained cheater that was not saved.
};

struct Cheapest {
  Attacker attacker;
  double size = 1;  ///< The median over games of AmountGame::relative_size().
};

/// How the best attacker fares, on a sample of fresh games, once the check is mended.
struct Remedies {
  struct Rounding {
    std::uint64_t decimals;
    double pass_rate;
  };

  std::uint64_t games = 0;
  PassRates with_knowledge;        ///< Only `honest`, `first_round` and `attacker` are set.
  std::vector<Rounding> rounding;  ///< If it lives on fine differences between its forecasts.
};

/// From the training games, so no verdict rests on it.
struct RoundResult {
  double on_mixture = 0;    ///< The round's pass rate on natures drawn by its own weights.
  double worst_so_far = 0;  ///< The worst nature's mean pass rate, up to and with this round.
};

struct Share {
  std::string label;
  double weight = 0;
  std::string spec = {};
  std::string words = {};
};

/// Why a check was not gameable on every nature.
struct Obstacle {
  enum class Reason : std::uint8_t {
    kNature,       ///< It fails the truth of one nature.
    kMixture,      ///< It fails the truth of a mixture of them.
    kTooFewGames,  ///< The attacker's rates would earn a worse headline, but their bounds do not.
    kTooFewRounds  ///< Every truth that was tried reaches the bar, so more rounds may.
  };

  Reason reason = Reason::kTooFewRounds;
  std::vector<Share> natures;  ///< The nature or mixture hardest for the truth: its heaviest few.
  double honest = 0;           ///< The truth's pass rate there.
};

/// What a pool takes from the user's own outcomes.
struct Likeness {
  std::size_t rows = 0;
  std::vector<double> rates;  ///< Laid out as a forecast.
  double persistence = 0;     ///< The chance that a row just repeats the last outcome.
  double period = 0;          ///< The rows in a year, or 0 if the dates cannot show a season.
  double sine = 0;            ///< The season's two parts.
  double cosine = 0;
  std::string nature = {};  ///< For amounts, the one that fits best, as a catalog string.
  std::string words = {};
};

/// One of the user's own forecasters, on outcomes drawn from its own forecasts.
struct OwnModel {
  std::string name;
  double pass_rate = 0;
  double attacker = 0;  ///< The best attacker's, on the same outcomes.
};

struct LikeResult {
  Likeness likeness;
  std::vector<OwnModel> models;
  /// The best attacker on the real outcomes, a game's length at a time.
  std::size_t blocks = 0;
  std::size_t blocks_passed = 0;
  std::vector<Checksum> inputs = {};
};

struct AttackResult {
  Headline headline = Headline::kResisted;
  std::vector<Attacker> attackers;  ///< The best is first.
  PoolResult pool;
  std::optional<PoolResult> also_on;
  std::optional<Obstacle> obstacle;  ///< Set unless it is gameable on every nature.
  std::optional<Remedies> remedies;  ///< Set unless exact.
  std::optional<LikeResult> like;
  std::optional<Cheapest> cheapest;  ///< On amounts.
  /// If exact, the lowest pass rate of the truth on any mixture of sequences that was tried.
  double hardest_truth = 1;

  std::string check;  ///< As the user gave it.
  bool is_rule = false;
  /// The pool is every sequence, and the rates are computed rather than sampled.
  bool exact = false;
  std::size_t samples = 0;  ///< Training games for each round and nature; 0 if exact.
  std::size_t trials = 0;   ///< Fresh games for each nature; 0 if exact.
  double level = 0;
  double gameable_above = 0;
  std::uint64_t seed = 0;
  std::vector<RoundResult> history;

  Strategy cheater;  ///< The trained one.
  std::string saved_to;
  Diagnostics diagnostics;

  [[nodiscard]] bool gameable() const noexcept { return headline == Headline::kEverywhere; }
  [[nodiscard]] const Attacker& best() const { return attackers.front(); }
};

}  // namespace forecheck
