#include <algorithm>
#include <memory>

#include "forecheck/api/attack.hpp"
#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct ReplayArguments : RecordArguments {
  ReplayOptions replay;
};

ExitCode run_replay(ReplayArguments& arguments) {
  std::vector<std::string>& files = arguments.record.files;
  if (files.size() < 2) {
    throw InputError("replay needs a saved cheater and then a file of outcomes",
                     "For example: forecheck replay cheater.json examples/rain.csv");
  }
  arguments.replay.cheater = files.front();
  files.erase(files.begin());
  arguments.run.progress = terminal_progress();
  const ReplayResult result = replay(arguments.replay, arguments.record, arguments.run);
  print_result(arguments.json ? to_json(result) : to_csv(result));
  if (!arguments.json) print_messages("", {to_text(result)});
  print_messages("warning: ", warnings_in(result.diagnostics));
  return kRan;
}

}  // namespace

Command replay_command() {
  const auto arguments = std::make_shared<ReplayArguments>();
  std::vector<FlagGroup> groups = record_flags(
      *arguments, {{"--seed", "N", &arguments->replay.seed, "For the cheater's coins (0)"}});
  Flag& files = *std::ranges::find(groups.front().flags, "FILE", &Flag::name);
  files.help = "The cheater, then outcomes: " + files.help;
  return {
      "replay", "Run a saved cheater on real outcomes, and write its forecasts as CSV",
      "Examples:\n"
      "  forecheck replay cheater.json examples/rain.csv > forecasts.csv\n"
      "  forecheck replay cheater.json games.csv --outcome won --file-order | forecheck audit -\n\n"
      "It takes the flags of audit, but uses only the outcomes, of one series, a row at a time.\n"
      "How many blocks passed the check goes to standard error.",
      std::move(groups), [arguments] { return run_replay(*arguments); }};
}

}  // namespace forecheck::cli
