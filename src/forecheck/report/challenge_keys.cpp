#include <array>

#include "forecheck/hardness/result.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

const char* opponent_name(Opponent nature) {
  constexpr std::array kNames = {"question", "lucky_liar", "single", "turns", "machines",
                                 "mixture",  "own",        "advice", "seed",  "random_seed"};
  return kNames.at(static_cast<std::size_t>(nature));
}

void describe_game(Keys& keys, const Played& played) {
  constexpr std::array kRoles = {"truth", "honest", "ignorant", "given"};
  keys.about(
          "`question` or `lucky_liar`; one of the diagonal's `sequences`; or `own`, `advice`, "
          "`seed` or `random_seed`.")
      .add("nature", opponent_name(played.nature));
  keys.about("The role is `truth`, `honest`, `ignorant`, or `given` for `--forecaster`.")
      .add("days", played.days)
      .add("forecaster", played.forecaster)
      .add("role", kRoles.at(static_cast<std::size_t>(played.role)))
      .add("trials", played.trials)
      .add("passed", played.passed);
  keys.about(
          "Of the first game. For a diagonal, the day on which it starts to fail, and the bound on "
          "that.")
      .add("log_mass", played.log_mass)
      .add("fails_from", played.fails_from)
      .add("fails_by", played.fails_by);
}

void add_facts(Keys& keys, const DiagonalFacts& facts) {
  using enum Opponent;
  keys.about("For `diagonal`.")
      .add("tapes", facts.tapes)
      .add("fresh_tape_bound", facts.fresh_tape_bound);
  keys.object("sequences", "Sequences", [&] {
    for (const Opponent nature : {kSingle, kTurns, kMachines, kMixture}) {
      const bool played = facts.sequences.contains(nature);
      if (keys.wants(played))
        keys.add(opponent_name(nature), played ? facts.sequences.at(nature) : "");
    }
  });
}

void add_facts(Keys& keys, const FactoringFacts& facts) {
  keys.about("For `factoring`. The honest forecaster gives up at its deadline.")
      .add("number", facts.number)
      .add("bits", facts.bits)
      .add("gave_up", facts.gave_up);
}

void add_facts(Keys& keys, const PspaceFacts& facts) {
  keys.about("For `pspace`. The errors are bounds.")
      .add("variables", facts.variables)
      .add("clauses", facts.clauses)
      .add("rounds", facts.rounds)
      .add("truth_error", facts.truth_error)
      .add("answer_error", facts.answer_error);
}

void add_facts(Keys& keys, const PermutationFacts& facts) {
  keys.about("For `permutation`, which has `bits` too.")
      .add("bits", facts.bits)
      .add("prime", facts.prime)
      .add("generator", facts.generator)
      .add("image", facts.image);
}

void add_facts(Keys& keys, const ImpostorFacts& facts) {
  const auto impostor = [&](const Impostor& found) {
    keys.add("sequence", found.sequence)
        .add("tries", found.tries)
        .add("seed", found.seed)
        .add("distance", found.distance)
        .add("pass_lower", found.pass_lower);
  };
  keys.about("For `impostor`.")
      .add("check", facts.check)
      .add("randomized", facts.randomized)
      .add("least_distance", facts.least_distance)
      .add("seed_bits", when(facts.seed_bits > 0, facts.seed_bits));
  keys.object("by_advice", "Impostor", facts.by_advice, impostor);
  keys.object("by_seed", "Impostor", facts.by_seed, impostor);
  keys.object("dependence", "Dependence", facts.dependence, [&](const Dependence& sample) {
    keys.add("sampled_seeds", sample.sampled_seeds)
        .add("accepted_seeds", sample.accepted_seeds)
        .add("entropy_of_days", sample.entropy_of_days);
  });
}

template <class... Each>
void add_own_facts(Keys& keys, const std::variant<Each...>& facts) {
  if (keys.is_describing()) return (add_facts(keys, Each()), ...);
  std::visit([&](const auto& own) { add_facts(keys, own); }, facts);
}

}  // namespace

void describe(Keys& keys, const ChallengeResult& result) {
  constexpr std::array kNames = {"diagonal", "factoring", "pspace", "permutation", "impostor"};
  add_messages(keys, result.diagnostics);
  keys.about("Its name, and what was found.")
      .add("challenge", kNames.at(result.facts.index()))
      .add("answer", result.answer);
  add_own_facts(keys, result.facts);
  keys.about("Null for the impostor.").add("epsilon", result.epsilon);
  keys.about("The extractor, if one ran, and the games.")
      .object("extractor", "Extractor", result.extractor, [&](const Extracted& used) {
        keys.add("forecaster", used.forecaster)
            .add("trials", used.trials)
            .add("most_trials", used.most_trials);
      });
  keys.list("games", "Game", result.games,
            [&](const Played& played) { describe_game(keys, played); });
}

}  // namespace forecheck::report
