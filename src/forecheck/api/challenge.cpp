#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "forecheck/api/api.hpp"
#include "forecheck/api/descriptions.hpp"
#include "forecheck/catalog/catalog.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/hardness/challenge.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"
#include "forecheck/hardness/permutation/permutation.hpp"
#include "forecheck/hardness/pspace/formula.hpp"

namespace forecheck {
namespace {

using namespace hardness;

ChallengeResult diagonal(const ChallengeOptions& options, Lineup& lineup) {
  // Tapes run side by side, and each of a program's is a process.
  const bool program = lineup.given && lineup.given->label.starts_with("exec");
  constexpr std::uint64_t kMostProcesses = 128;
  const std::uint64_t tapes = options.tapes.value_or(program ? 32 : 1024);
  if (program)
    require_between("tapes, for a program,", static_cast<double>(tapes), 1, kMostProcesses);
  return challenge_diagonal(options.days, tapes, lineup);
}

ChallengeResult factoring(const ChallengeOptions& options, Lineup& lineup) {
  if (options.bits && !options.number.empty()) {
    throw InputError("both ⟦--number⟧ and ⟦--bits⟧ were given",
                     "Give your own number, or the size of a random one.");
  }
  return challenge_factoring({options.number, options.bits.value_or(128), options.padded,
                              options.deadline.value_or(kDefaultFactoringSeconds)},
                             lineup);
}

ChallengeResult pspace(const ChallengeOptions& options, Lineup& lineup) {
  if (options.file.empty()) {
    throw InputError("the challenge pspace needs a formula",
                     "Name a QDIMACS file after it, such as examples/game.qdimacs.");
  }
  const bool piped = options.file == "-";
  const std::string name = piped ? "standard input" : options.file;
  const std::string text = read_small_file(piped ? "/dev/stdin" : options.file);
  ChallengeResult result = challenge_pspace(parse_qdimacs(text, name), lineup);
  std::get<PspaceFacts>(result.facts).file = name;
  return result;
}

ChallengeResult permutation(const ChallengeOptions& options, Lineup& lineup) {
  constexpr double kMostDays = 1e7;
  std::size_t bits = options.bits.value_or(16);
  if (options.exponent) {
    if (!options.days || options.bits || options.epsilon) {
      throw InputError("⟦--exponent⟧ sets the bits and epsilon from the days",
                       "Give it ⟦--days⟧, and neither ⟦--bits⟧ nor ⟦--epsilon⟧.");
    }
    const PermutationSizes sizes = paper_sizes(*options.days, *options.exponent);
    bits = sizes.bits;
    lineup.epsilon = sizes.epsilon;
  }
  if (options.days) {
    require_between("days", static_cast<double>(*options.days), 2 * static_cast<double>(bits),
                    kMostDays);
  }
  return challenge_permutation(bits, options.days.value_or(2 * bits), lineup);
}

ChallengeResult impostor(const ChallengeOptions& options, Lineup& lineup) {
  if (lineup.given && (options.alpha || options.beta)) {
    throw InputError("⟦--alpha⟧ and ⟦--beta⟧ describe the forecaster that ⟦--forecaster⟧ replaces",
                     "Leave out one or the other.");
  }
  const std::string check = options.check.empty() ? "independence" : options.check;
  ChallengeResult result =
      challenge_impostor({make_check(check, require_level(options.level.value_or(kDefaultLevel))),
                          options.alpha.value_or(1), options.beta.value_or(0.25),
                          options.days.value_or(256), options.trials.value_or(1000)},
                         lineup);
  std::get<ImpostorFacts>(result.facts).check = spec_label(check);
  return result;
}

struct Challenge {
  std::string_view name;
  std::vector<std::string_view> takes;  ///< Beside the forecaster and the seed.
  ChallengeResult (*run)(const ChallengeOptions&, Lineup&);
};

std::string option_or_file(std::string_view name) {
  return name == "file" ? "a file" : fmt::format("⟦--{}⟧", name);
}

void require_taken(const Option& option, const Challenge& challenge) {
  if (option.name == "name" || option.name == "forecaster" || option.name == "seed") return;
  if (option.value().empty() || std::ranges::count(challenge.takes, option.name) > 0) return;
  std::string takes;
  for (const std::string_view name : challenge.takes) takes += option_or_file(name) + ", ";
  throw InputError(
      fmt::format("the challenge {} does not take {}", challenge.name, option_or_file(option.name)),
      "It takes " + takes + "⟦--forecaster⟧ and ⟦--seed⟧.");
}

Challenge challenge_for(ChallengeOptions options) {
  const std::array<Challenge, 5> all = {{
      {"diagonal", {"days", "tapes", "epsilon"}, diagonal},
      {"factoring", {"number", "bits", "padded", "deadline", "epsilon"}, factoring},
      {"pspace", {"file", "epsilon"}, pspace},
      {"permutation", {"bits", "days", "exponent", "epsilon"}, permutation},
      {"impostor", {"check", "level", "alpha", "beta", "days", "trials"}, impostor},
  }};
  const auto* const named = std::ranges::find(all, options.name, &Challenge::name);
  if (named == all.end()) {
    throw InputError("there is no challenge called " + in_quotes(options.name),
                     "The challenges are diagonal, factoring, pspace, permutation and impostor.");
  }
  for (const Option& option : all_in(describe(options))) require_taken(option, *named);
  return *named;
}

Entrant given_entrant(std::string_view spec) {
  Entrant made = {spec_label(spec), Role::kGiven, make_forecaster(spec)};
  if (!made.choice.make) {
    throw InputError("truth knows the sequence that nature will emit, so no challenge tests it",
                     "Name another forecaster, or leave it out.");
  }
  if (made.choice.state_bits == 0) return made;
  throw InputError(made.label + " reads public state, and no challenge has any",
                   "Name a forecaster that sees only the outcomes.");
}

}  // namespace

ChallengeResult challenge(const ChallengeOptions& options, const RunOptions& run) {
  const Challenge named = challenge_for(options);
  Lineup lineup = usual_lineup(options.seed, run.progress);
  lineup.epsilon = require_epsilon(options.epsilon.value_or(lineup.epsilon));
  if (!options.forecaster.empty()) lineup.given = given_entrant(options.forecaster);
  return run.on_threads([&] { return named.run(options, lineup); });
}

}  // namespace forecheck
