#include "forecheck/hardness/challenge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/hardness/impostor/impostor.hpp"
#include "forecheck/hardness/players.hpp"

namespace forecheck::hardness {
namespace {

/// For a forecaster that may say anything: its forecasts are drawn from to within 1/256.
constexpr unsigned kBitsForAnyForecast = 8;
/// And it may be slow.
constexpr std::uint64_t kMostSeedsForAnyForecast = 4096;

double entropy_bits(double p) {
  return p == 0 || p == 1 ? 0 : -p * std::log2(p) - (1 - p) * std::log2(1 - p);
}

class ImpostorChallenge {
 public:
  ImpostorChallenge(const ImpostorQuestion& question, const Lineup& lineup)
      : question_(question),
        lineup_(lineup),
        leaning_(question.alpha, question.beta),
        subject_(lineup.given.value_or(
            Entrant{fmt::format("leaning(alpha={}, beta={})", question.alpha, question.beta),
                    Role::kIgnorant,
                    {leaning_.forecaster(), false}})),
        search_(question.check(), subject_.choice.make(), question.days, lineup.seed,
                lineup.progress) {}

  ChallengeResult run() {
    if (!lineup_.given) facts_.least_distance = leaning_.least_distance(question_.days);
    play_own_nature();
    if (const auto sampled = search_.by_advice()) {
      facts_.by_advice = certify(Opponent::kAdvice, *sampled);
      if (const std::optional<Generator> generator = make_generator()) try_seeds(*generator);
    }
    if (!facts_.by_advice && !search_.last_verdict().statistic)
      facts_.undefined = search_.last_verdict().meaning;
    facts_.randomized = search_.randomized();
    if (facts_.best() && facts_.best()->counts()) result_.answer = facts_.best()->sequence;
    result_.facts = facts_;
    return result_;
  }

 private:
  /// Searches use the streams of the trials before this one.
  static constexpr std::uint64_t kFirstFreshTrial = kMostAdviceTries;

  Played& add_game(Opponent nature, const Entrant& entrant) {
    return result_.games.emplace_back(Played{nature, question_.days, entrant.label, entrant.role});
  }

  void play_own_nature() {
    Played& played = add_game(Opponent::kOwnNature, subject_);
    played.role = Role::kTruth;
    for (; played.trials < question_.trials; ++played.trials) {
      lineup_.progress.update("playing", played.trials, question_.trials);
      const std::uint64_t trial = kFirstFreshTrial + played.trials;
      search_.sample(trial);
      played.passed += search_.passes({lineup_.seed, Purpose::kCheck, trial}) ? 1 : 0;
    }
  }

  /// Plays fresh games. One is enough if nobody has coins.
  Impostor certify(Opponent nature, const FoundSequence& found) {
    constexpr double kDoubt = 0.001;
    const auto check = question_.check();
    bool vacuous = false;
    const auto play_out = [&](const Entrant& entrant, Forecaster& forecaster) {
      const bool chancy = entrant.choice.uses_coins || search_.randomized();
      const std::uint64_t trials = chancy ? question_.trials : 1;
      Played& played = add_game(nature, entrant);
      for (; played.trials < trials; ++played.trials) {
        lineup_.progress.update("certifying", played.trials, trials);
        const std::uint64_t trial = kFirstFreshTrial + played.trials;
        const Verdict verdict = face(forecaster, found.days, *check, lineup_.seed, trial);
        played.passed += verdict.passed ? 1 : 0;
        vacuous = verdict.vacuous;
      }
      const auto games = static_cast<double>(trials);
      const double margin = chancy ? std::sqrt(-std::log(kDoubt) / (2 * games)) : 0;  // Hoeffding.
      return std::max(0.0, static_cast<double>(played.passed) / games - margin);
    };
    const Entrant truth = truth_entrant(found.days);
    play_out(truth, *truth.choice.make());
    const auto forecaster = subject_.choice.make();
    const double pass_lower = play_out(subject_, *forecaster);

    Scripted impostor(found.days);
    const OwnedRecord record =
        play(impostor, *forecaster, question_.days, lineup_.seed, kFirstFreshTrial);
    double distance = 0;
    for (std::size_t day = 0; day < question_.days; ++day) {
      distance += std::abs(record.forecasts[day] - record.outcomes[day]);
    }
    return {to_text(found.days), found.tries,
            found.seed,          distance / static_cast<double>(question_.days),
            pass_lower,          vacuous};
  }

  std::optional<Generator> make_generator() {
    const auto bits = lineup_.given ? kBitsForAnyForecast : leaning_.bits_per_day();
    if (!bits) {
      result_.diagnostics.warn(
          "no_seed_tried",
          "no seed was tried: that needs a beta that is a multiple of 2^-16, such as 0.125");
      return std::nullopt;
    }
    std::optional<Generator> generator = outcome_generator(*bits * question_.days);
    if (!generator) {
      result_.diagnostics.warn("no_seed_tried",
                               "no seed was tried: the generator has bits for {} days at most",
                               with_commas(kLargeDesignSets / *bits));
    }
    return generator;
  }

  void try_seeds(const Generator& generator) {
    facts_.seed_bits = generator.seed_bits();
    facts_.most_seeds = lineup_.given ? kMostSeedsForAnyForecast : kMostSeeds;
    const std::optional<FoundSequence> found = search_.by_seed(generator, facts_.most_seeds);
    if (!found) return;
    facts_.by_seed = certify(Opponent::kBestSeed, *found);
    // Another forecaster's own nature may have dependent days already.
    if (!lineup_.given) sample_seeds(generator);
  }

  /// The corollary. A seed is accepted on one verdict, and then played with fresh coins.
  void sample_seeds(const Generator& generator) {
    RandomStream coins(lineup_.seed, Purpose::kShuffle);
    Played& played = add_game(Opponent::kRandomSeed, subject_);
    std::vector<double> ones(question_.days);
    for (std::uint64_t trial = 0; trial < question_.trials; ++trial) {
      lineup_.progress.update("sampling seeds", trial, question_.trials);
      search_.expand(generator, coins.below(generator.seeds()));
      if (!search_.passes({coins.bits(), Purpose::kCheck})) continue;
      ++played.trials;
      played.passed += search_.passes({coins.bits(), Purpose::kCheck}) ? 1 : 0;
      for (std::size_t day = 0; day < ones.size(); ++day) ones[day] += search_.days()[day];
    }
    Dependence& dependence = facts_.dependence.emplace(Dependence{question_.trials, played.trials});
    for (const double count : ones) {
      if (count == 0) continue;
      dependence.entropy_of_days += entropy_bits(count / static_cast<double>(played.trials));
    }
  }

  const ImpostorQuestion& question_;
  const Lineup& lineup_;
  Leaning leaning_;
  Entrant subject_;
  ImpostorSearch search_;
  ImpostorFacts facts_;
  ChallengeResult result_;
};

}  // namespace

ChallengeResult challenge_impostor(const ImpostorQuestion& question, const Lineup& lineup) {
  require_between("trials", static_cast<double>(question.trials), 1, 1e6);
  return ImpostorChallenge(question, lineup).run();
}

}  // namespace forecheck::hardness
