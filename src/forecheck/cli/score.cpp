#include <memory>

#include "forecheck/api/audit.hpp"
#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

ExitCode run_score(RecordArguments& arguments) {
  arguments.run.progress = terminal_progress();
  const ScoreResult result = score(arguments.record, arguments.run);
  print_result(arguments.json ? to_json(result) : to_text(result));
  print_messages("warning: ", warnings_in(result.diagnostics));
  return kRan;
}

}  // namespace

Command score_command() {
  const auto arguments = std::make_shared<RecordArguments>();
  return {
      "score", "The audit's scores alone: Brier, log, spherical, RPS, skill, AUC and CORP",
      "Examples:\n"
      "  forecheck score examples/rain.csv\n"
      "  forecheck score loans.csv --forecast pd --outcome defaulted --weight exposure --by region",
      record_flags(*arguments, {}), [arguments] { return run_score(*arguments); }};
}

}  // namespace forecheck::cli
