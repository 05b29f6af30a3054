#include "forecheck/hardness/challenge.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "forecheck/core/error.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/forecasters/constant.hpp"
#include "forecheck/game/play.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/hardness/pspace/prover.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"

// The three challenges that have an extractor.

namespace forecheck::hardness {
namespace {

/// The games against a liar take three more proofs, and show nothing new on a larger formula.
constexpr std::size_t kMostLiarVariables = 20;

Entrant honest_entrant(std::string label, Factory<Nature> nature) {
  return {std::move(label), Role::kHonest, {truth_of(std::move(nature)), false}};
}

struct Match {
  Opponent opponent = Opponent::kQuestion;
  Factory<Nature> nature;
  std::vector<Entrant> entrants = {};
};

struct Puzzle {
  Bits question;
  std::size_t days = 0;
  Factory<Check> check;
  Entrant honest;
  /// Those of the first are joined by the honest, the given and the ignorant forecasters.
  std::vector<Match> matches;
  bool playable = true;  ///< False if not even nature can answer.
};

/// Extracts from the given forecaster or else the honest one, and then plays the games. In that
/// order, since a program may remember the answers that it has seen. The referee is left at the end
/// of the extractor's last trial.
std::optional<Bits> run(Puzzle puzzle, Referee& referee, const Lineup& lineup,
                        ChallengeResult& result) {
  const Entrant& subject = lineup.given ? *lineup.given : puzzle.honest;
  const auto forecaster = subject.choice.make();
  const std::size_t most = extractor_trials(lineup.epsilon);
  Extraction found = extract(referee, *forecaster, puzzle.question, puzzle.days, most, lineup.seed,
                             lineup.progress);

  std::vector<Entrant>& first = puzzle.matches.front().entrants;
  first.push_back(puzzle.honest);
  if (lineup.given) first.push_back(*lineup.given);
  const std::size_t subject_at = first.size() - 1;
  first.insert(first.end(), lineup.ignorant.begin(), lineup.ignorant.end());
  for (const Match& match : puzzle.matches) {
    if (!puzzle.playable) break;
    // No nature here reads the forecaster, so one draw serves them all.
    Constant bystander({0.5});
    const Bits days = play(*match.nature(), bystander, puzzle.days, lineup.seed, 0).outcomes;
    const std::size_t before = result.games.size();
    result.games.resize(before + match.entrants.size());
    parallel_for(match.entrants.size(), [&](std::size_t i) {
      const Entrant& entrant = match.entrants[i];
      lineup.progress.update("playing", i, match.entrants.size());
      // The subject keeps what it worked out for the extractor.
      const auto own = &entrant == &first[subject_at] ? nullptr : entrant.choice.make();
      const Verdict verdict = face(own ? *own : *forecaster, days, *puzzle.check(), lineup.seed);
      result.games[before + i] = {match.opponent, puzzle.days,      entrant.label, entrant.role, 1,
                                  verdict.passed, verdict.statistic};
    });
  }

  result.epsilon = lineup.epsilon;
  result.extractor = {subject.label, found.trials, most};
  if (!found.days && most == kMostExtractorTrials) {
    result.diagnostics.warn(
        "extractor_limit",
        "the extractor stopped at its limit of {} trials, too few for an epsilon of {:.3g}",
        with_commas(most), lineup.epsilon);
  }
  return std::move(found.days);
}

}  // namespace

Entrant truth_entrant(Bits days) {
  return {"truth", Role::kTruth, {truth_of(scripted(std::move(days))), false}};
}

Verdict face(Forecaster& forecaster, BitSpan days, Check& check, std::uint64_t seed,
             std::uint64_t trial) {
  Scripted nature(Bits(days.begin(), days.end()));
  const OwnedRecord record = play(nature, forecaster, days.size(), seed, trial);
  Figures figures(record.view());
  RandomStream coins(seed, Purpose::kCheck, trial);
  return check.judge(figures, coins);
}

ChallengeResult challenge_factoring(const FactoringQuestion& question, const Lineup& lineup) {
  const bool drawn = question.number.empty();
  Integer number = drawn ? 0 : parse_number(question.number);
  const std::size_t bits = drawn ? require_semiprime_bits(question.bits) : width_of(number);
  if (question.padded && bits > kMostPaddedBits) {
    throw InputError(fmt::format("padding {} bits takes {} days", bits, factoring_days(bits, true)),
                     fmt::format("The limit with padding is {} bits.", kMostPaddedBits));
  }
  const auto factorer = std::make_shared<Factorer>(question.seconds, lineup.progress);
  RandomStream coins(lineup.seed, Purpose::kSource);
  // A nature that is handed its number has to factor it like anyone else.
  const auto factors = drawn ? random_semiprime(bits, coins) : factorer->factor(number);
  if (drawn) number = factors->front() * factors->back();
  const bool gave_up = !factorer->factor(number);

  const Bits script = factors ? factoring_script(*factors) : factoring_question(number);
  ChallengeResult result{FactoringFacts{number.get_str(), bits, gave_up, question.seconds}};
  FactoringReferee referee(question.padded);
  if (run({factoring_question(number),
           factoring_days(bits, question.padded),
           [&] { return factoring_check(lineup.epsilon, question.padded); },
           honest_entrant("factorer", [&] { return factoring_solver(factorer); }),
           {{.nature = scripted(script)}},
           factors.has_value()},
          referee, lineup, result)) {
    auto& primes = result.answer.emplace<std::vector<std::string>>();
    for (const Integer& prime : referee.factors()) primes.push_back(prime.get_str());
  }
  return result;
}

ChallengeResult challenge_pspace(const Formula& formula, const Lineup& lineup) {
  const Bits question = encode(formula);
  const auto proving = [&](ProverOptions options) -> Factory<Nature> {
    options.progress = lineup.progress;
    return [options] { return proving_nature(options); };
  };
  const auto posing = [&](ProverOptions options) -> Factory<Nature> {
    return [&question, rest = proving(std::move(options))] {
      return std::make_unique<Scripted>(question, rest());
    };
  };
  const Entrant honest = honest_entrant("prover", proving({}));
  const Entrant plain = honest_entrant("prover(wary=false)", proving({.expects_luck = false}));
  std::vector<Match> matches = {{.nature = posing({})}};
  if (formula.variables() <= kMostLiarVariables) {
    matches.push_back(
        {Opponent::kLuckyLiar, posing({.lies_until = 0}), {honest, lineup.given.value_or(plain)}});
  }

  const Schedule schedule(formula);
  const auto degree = static_cast<double>(schedule.total_degree());
  ChallengeResult result{PspaceFacts{.variables = formula.variables(),
                                     .clauses = formula.clauses.size(),
                                     .rounds = schedule.rounds(),
                                     .truth_error = lineup.epsilon + degree * kForeseenChallenge}};
  Verifier verifier;
  const std::optional<Bits> proof =
      run({question, pspace_days(formula), [&] { return pspace_check(lineup.epsilon); }, honest,
           std::move(matches)},
          verifier, lineup, result);
  if (proof) result.answer = proof->front() == 1;
  std::get<PspaceFacts>(result.facts).answer_error =
      std::ldexp(degree * static_cast<double>(result.extractor->most_trials), -int{kChallengeBits});
  return result;
}

ChallengeResult challenge_permutation(std::size_t bits, std::size_t days, const Lineup& lineup) {
  const auto permutation = std::make_shared<const Permutation>(bits, lineup.progress);
  RandomStream coins(lineup.seed, Purpose::kSource);
  const Bits script = permutation->script(random_integer(bits, coins));
  const BitSpan image = BitSpan(script).first(bits);
  ChallengeResult result{
      PermutationFacts{bits, permutation->prime().get_str(), permutation->generator().get_str(),
                       to_integer(image).get_str(), bits <= kMostInvertibleBits}};
  PermutationReferee referee(permutation);
  const std::optional<Bits> preimage =
      run({Bits(image.begin(), image.end()),
           days,
           [&] { return permutation_check(permutation, lineup.epsilon); },
           honest_entrant(fmt::format("inverter(bits={})", bits),
                          [&] { return permutation_solver(permutation); }),
           {{.nature = scripted(script), .entrants = {truth_entrant(script)}}}},
          referee, lineup, result);
  if (preimage) result.answer = to_integer(*preimage).get_str();
  return result;
}

}  // namespace forecheck::hardness
