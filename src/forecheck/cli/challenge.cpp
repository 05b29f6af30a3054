#include "forecheck/api/challenge.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct ChallengeArguments {
  std::vector<std::string> words;
  ChallengeOptions options;
  RunOptions run;
  bool json = false;
};

ExitCode run_challenge(ChallengeArguments& arguments) {
  const std::vector<std::string>& words = arguments.words;
  if (words.size() > 2) {
    throw InputError("there is an extra argument, " + in_quotes(words[2]),
                     "Give a challenge's name and, for pspace, one file.");
  }
  arguments.options.name = words[0];
  if (words.size() == 2) arguments.options.file = words[1];
  arguments.run.progress = terminal_progress();
  const ChallengeResult result = challenge(arguments.options, arguments.run);
  print_result(arguments.json ? to_json(result) : to_text(result));
  print_messages("warning: ", warnings_in(result.diagnostics));
  return kRan;
}

}  // namespace

Command challenge_command() {
  const auto arguments = std::make_shared<ChallengeArguments>();
  ChallengeOptions& o = arguments->options;
  return {
      "challenge",
      "Play a check that can be passed without knowledge only by solving a hard problem",
      "Challenges:\n"
      "  diagonal     the check runs the forecaster, and builds the sequence it least expects\n"
      "  factoring    passing means factoring a number\n"
      "  pspace       passing means deciding a quantified Boolean formula\n"
      "  permutation  passing means inverting a one-way permutation\n"
      "  impostor     a fixed sequence on which a check passes forecasts far from the truth\n\n"
      "Examples:\n"
      "  forecheck challenge factoring --number 8051\n"
      "  forecheck challenge pspace examples/game.qdimacs\n"
      "  forecheck challenge diagonal --forecaster defensive\n"
      "  forecheck challenge impostor --check calibration",
      {{"Options",
        {{"NAME", "...", &arguments->words, "The challenge and, for pspace, a QDIMACS file"},
         {"--forecaster", "F", &o.forecaster, "Put this one to the test; see forecheck list"},
         {"--epsilon", "P", &o.epsilon,
          "Fail whoever gave the answer less than this chance (0.01)"},
         {"--seed", "N", &o.seed, "For the question and everyone's coins (0)"},
         {"--json", "", &arguments->json, "Print one JSON object instead of text"},
         {"--threads", "N", &arguments->run.threads,
          "Use at most N threads (all cores); results are the same"}}},
       {"Sizes",
        {{"--bits", "B", &o.bits, "Of a random number to factor (128), or of the permutation (16)"},
         {"--days", "N", &o.days, "For diagonal, permutation (as needed) and impostor (256)"},
         {"--tapes", "R", &o.tapes, "Sets of coins that a diagonal is built against (1024)"},
         {"--exponent", "A", &o.exponent,
          "Size the permutation from --days as the paper does, for hardness 2^(bits^A)"}}},
       {"Factoring",
        {{"--number", "M", &o.number, "Factor this number"},
         {"--padded", "", &o.padded, "Play bits^3 days, which makes the check linear in time"},
         {"--deadline", "SECONDS", &o.deadline, "When the honest forecaster gives up (30)"}}},
       {"Impostor",
        {{"--check", "C", &o.check, "The check to get past (independence); see forecheck list"},
         {"--level", "P", &o.level, "Its chance of a false alarm, if it takes one (0.05)"},
         {"--alpha", "A", &o.alpha, "The forecasts lean on this share of the days (1)..."},
         {"--beta", "B", &o.beta, "...this far below 1/2 (0.25)"},
         {"--trials", "T", &o.trials, "Games for each rate (1000)"}}}},
      [arguments] { return run_challenge(*arguments); }};
}

}  // namespace forecheck::cli
