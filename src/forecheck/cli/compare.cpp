#include "forecheck/api/compare.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/html_file.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct CompareArguments : RecordArguments {
  CompareOptions compare;
  HtmlFile html;
};

ExitCode run_compare(CompareArguments& arguments) {
  arguments.run.progress = terminal_progress();
  arguments.html.prepare();
  arguments.record.checksums = arguments.compare.curves = arguments.html.is_wanted();
  const CompareResult result = compare(arguments.record, arguments.compare, arguments.run);
  print_result(arguments.json ? to_json(result) : to_text(result));
  std::vector<std::string> warnings = warnings_in(result.diagnostics);
  if (!arguments.json)
    std::erase(warnings, withheld_in(result.diagnostics));  // The text leads with it.
  print_messages("warning: ", warnings);
  arguments.html.write(result);
  return kRan;
}

}  // namespace

Command compare_command() {
  const auto arguments = std::make_shared<CompareArguments>();
  return {"compare", "Which forecaster is shown to be better, and which cannot be told apart?",
          "Examples:\n"
          "  forecheck compare examples/rain.csv\n"
          "  forecheck compare answers.csv --forecaster user --event question --time resolved",
          record_flags(*arguments, {{"--level", "P", &arguments->compare.level,
                                     "The chance of a false alarm that you accept (0.05)"},
                                    arguments->html.flag()}),
          [arguments] { return run_compare(*arguments); }};
}

}  // namespace forecheck::cli
