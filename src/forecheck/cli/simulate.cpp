#include "forecheck/api/simulate.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/html_file.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct SimulateArguments {
  SimulateOptions simulate;
  RunOptions run;
  bool json = false;
  HtmlFile html;
};

ExitCode run_simulate(SimulateArguments& arguments) {
  arguments.run.progress = terminal_progress();
  arguments.html.prepare();
  const SimulationResult result = simulate(arguments.simulate, arguments.run);
  print_result(arguments.json ? to_json(result) : to_text(result));
  print_messages("warning: ", warnings_in(result.diagnostics));
  arguments.html.write(result);
  return kRan;
}

}  // namespace

Command simulate_command() {
  const auto arguments = std::make_shared<SimulateArguments>();
  SimulateOptions& o = arguments->simulate;
  return {
      "simulate",
      "How often does a forecaster pass a check, on outcomes that we make up?",
      "Examples:\n"
      "  forecheck simulate --rule 'ece < 0.05' --nature 'seasonal(mean=0.4)'\n"
      "  forecheck simulate --check kuiper --pool random_markov --forecaster base_rate",
      {{"Players (forecheck list names them)",
        {{"--check", "NAME", &o.check, "What judges each game"},
         {"--rule", "'CONDITION'", &o.rule, "Or a condition on its figures, such as 'ece < 0.05'"},
         {"--nature", "NAME", &o.nature, "What draws the outcomes"},
         {"--pool", "NAME|FILE", &o.pool, "Or many natures, to measure completeness and soundness"},
         {"--forecaster", "NAME", &o.forecaster, "Who forecasts (truth)"}}},
       {"Options",
        {{"--days", "N", &o.days, "The length of a game (365)"},
         {"--trials", "N", &o.trials, "Games against each nature (1000; 100 with --pool)"},
         {"--level", "P", &o.level,
          "The chance of a false alarm, and that an interval misses (0.05)"},
         {"--seed", "N", &o.seed, "For everyone's coins (0)"},
         {"--json", "", &arguments->json, "Print one JSON object instead of text"},
         arguments->html.flag(),
         {"--threads", "N", &arguments->run.threads,
          "Use at most N threads (all cores); results are the same"}}},
       {"Soundness",
        {{"--distance", "D", &o.distance, "Count passes made while further than D from the truth"},
         {"--segment-size", "K", &o.segment_size, "Measure that on the first of every K days (1)"},
         {"--epsilon", "P", &o.epsilon,
          "With --pool: a nature exposes a pass rate of P or less (0.05)"},
         {"--replays", "N", &o.replays,
          "With --pool: replays of a sequence with fresh coins (40); 0 skips them"}}}},
      [arguments] { return run_simulate(*arguments); }};
}

}  // namespace forecheck::cli
