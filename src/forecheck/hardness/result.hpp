#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "forecheck/core/diagnostic.hpp"

namespace forecheck {

enum class Role : std::uint8_t {
  kTruth,     ///< Nature's own forecaster.
  kHonest,    ///< It works the answer out from the question.
  kIgnorant,  ///< It does neither.
  kGiven,     ///< The caller's.
};

/// Which of a challenge's natures a game was against.
enum class Opponent : std::uint8_t {
  kQuestion,    ///< A question and its valid answer.
  kLuckyLiar,   ///< A false proof, saved by a challenge that was not random.
  kSingle,      ///< Against one forecaster every day.
  kTurns,       ///< Against several, in turn.
  kMachines,    ///< Against every clocked machine, in turn.
  kMixture,     ///< Against the total mass of many coin tapes.
  kOwnNature,   ///< The forecasts are true.
  kAdvice,      ///< An impostor that was sampled.
  kBestSeed,    ///< An impostor from the generator's best seed.
  kRandomSeed,  ///< A random one of the seeds that the check accepted.
};

/// One forecaster's games against one nature.
struct Played {
  Opponent nature = Opponent::kQuestion;
  std::size_t days = 0;
  std::string forecaster = {};
  Role role = Role::kIgnorant;
  std::uint64_t trials = 0;
  std::uint64_t passed = 0;
  /// The log of the probability that it gave the answer, in the first game.
  std::optional<double> log_mass = {};
  /// For a diagonal: the day on which that fell below epsilon, and the day by which it must.
  std::optional<std::size_t> fails_from = {};
  std::optional<std::size_t> fails_by = {};
};

/// An extractor's work. What it found is the challenge's answer.
struct Extracted {
  std::string forecaster = {};
  std::size_t trials = 0;
  std::size_t most_trials = 0;
};

struct DiagonalFacts {
  std::size_t tapes = 0;        ///< For each randomized forecaster in the mixture.
  double fresh_tape_bound = 1;  ///< On the pass rate of fresh coins, with confidence 0.999.
  std::map<Opponent, std::string> sequences = {};
};

struct FactoringFacts {
  std::string number = {};
  std::size_t bits = 0;
  bool gave_up = false;  ///< The honest forecaster's deadline came first.
  double seconds = 0;    ///< That deadline.
};

struct PspaceFacts {
  std::string file = {};
  std::size_t variables = 0;
  std::size_t clauses = 0;
  std::size_t rounds = 0;
  double truth_error = 0;   ///< Bounds the truth's chance of failing.
  double answer_error = 0;  ///< Bounds the chance that the extractor's answer is wrong.
};

struct PermutationFacts {
  std::size_t bits = 0;
  std::string prime = {};
  std::string generator = {};
  std::string image = {};
  bool invertible = false;  ///< By the honest forecaster.
};

/// A fixed sequence on which the check passes a forecaster that is far from it.
struct Impostor {
  std::string sequence = {};
  std::uint64_t tries = 0;  ///< Samples drawn, or seeds examined.
  std::optional<std::uint64_t> seed = {};
  double distance = 0;    ///< The mean of |forecast - truth|.
  double pass_lower = 0;  ///< Bounds its pass probability, with confidence 0.999.
  bool vacuous = false;   ///< The check itself says that this pass proves nothing.

  [[nodiscard]] bool is_far() const noexcept { return distance >= 0.05; }
  [[nodiscard]] bool counts() const noexcept { return is_far() && pass_lower >= 0.5; }
};

/// Outcomes from a random accepted seed cannot be independent if, day by day, they hold more
/// entropy than the seed does.
struct Dependence {
  std::uint64_t sampled_seeds = 0;
  std::uint64_t accepted_seeds = 0;
  double entropy_of_days = 0;  ///< In bits: the sum of each day's, among the accepted.
};

struct ImpostorFacts {
  std::string check = {};
  bool randomized = false;  ///< The check drew coins.
  /// What the theorem promises of any impostor. Empty for a forecaster of the caller's.
  std::optional<double> least_distance = {};
  std::size_t seed_bits = 0;     ///< 0 if no seed was tried.
  std::uint64_t most_seeds = 0;  ///< Of those, how many the search would try.
  std::string undefined = {};    ///< Why the check could not judge the true forecasts, if so.
  std::optional<Impostor> by_advice = {};
  std::optional<Impostor> by_seed = {};
  std::optional<Dependence> dependence = {};

  /// The seed's, which needs no advice, unless the sample is further from the forecasts and no
  /// distance was promised. One that counts comes before one that does not.
  [[nodiscard]] const std::optional<Impostor>& best() const noexcept {
    if (by_seed && by_seed->counts() != by_advice->counts())
      return by_seed->counts() ? by_seed : by_advice;
    const bool nearer = by_seed && !least_distance && by_seed->distance < by_advice->distance;
    return by_seed && !nearer ? by_seed : by_advice;
  }
};

struct ChallengeResult {
  std::variant<DiagonalFacts, FactoringFacts, PspaceFacts, PermutationFacts, ImpostorFacts> facts;
  std::optional<double> epsilon = {};
  std::vector<Played> games = {};
  std::optional<Extracted> extractor = {};
  /// Nothing was found; a formula's value; a preimage or a sequence; or prime factors, rising.
  std::variant<std::monostate, bool, std::string, std::vector<std::string>> answer = {};
  Diagnostics diagnostics = {};
};

}  // namespace forecheck
