#include "forecheck/api/reproduce.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {

Command reproduce_command() {
  struct Arguments {
    ReproduceOptions options;
    RunOptions run;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  ReproduceOptions& options = arguments->options;
  return {"reproduce",
          "Run an experiment for each result of the two papers behind forecheck",
          "Chung, Lui and Pass: clp-10, clp-19, clp-26, clp-29, clp-33, clp-f1, clp-advice\n"
          "Fortnow and Vohra:   fv-1, fv-lemma-1, fv-lemma-2, fv-2, fv-randomized, fv-3, fv-4\n\n"
          "Exit status: 0 if every result held, 1 if one did not, 2 for bad usage.",
          {{"Options",
            {{"THEOREM", "[...]", &options.theorems, "Which results; all if left out"},
             {"--level", "P", &options.level, "The chance that an interval misses (0.001)"},
             {"--seed", "N", &options.seed, "For every experiment's coins (0)"},
             {"--json", "", &arguments->json, "Print one JSON object instead of text"},
             {"--threads", "N", &arguments->run.threads,
              "Use at most N threads (all cores); results are the same"}}}},
          [arguments] {
            arguments->run.progress = terminal_progress();
            const Reproduction result = reproduce(arguments->options, arguments->run);
            print_result(arguments->json ? to_json(result) : to_text(result));
            return result.holds() ? kRan : kRequirementUnmet;
          }};
}

}  // namespace forecheck::cli
