#include "forecheck/api/audit.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/html_file.hpp"
#include "forecheck/cli/record_flags.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct AuditArguments : RecordArguments {
  AuditOptions audit;
  HtmlFile html;
};

ExitCode run_audit(AuditArguments& arguments) {
  arguments.run.progress = terminal_progress();
  arguments.html.prepare();
  arguments.record.checksums = arguments.html.is_wanted();
  AuditOptions options = arguments.audit;
  options.curves = options.curves || arguments.html.is_wanted();
  const AuditResult result = audit(arguments.record, options, arguments.run);
  print_result(arguments.json ? to_json(result, arguments.audit.curves) : to_text(result));
  std::vector<std::string> warnings = warnings_in(result.diagnostics);
  if (!arguments.json && withheld_in(result.diagnostics))
    std::erase(warnings, *withheld_in(result.diagnostics));  // The text leads with it.
  print_messages("warning: ", warnings);
  print_messages("unmet: ", result.unmet);
  arguments.html.write(result);
  return result.unmet.empty() ? kRan : kRequirementUnmet;
}

}  // namespace

std::vector<Flag> audit_flags(AuditOptions& options) {
  return {
      {"--require", "CHECK", &options.require,
       "Exit 1 unless all pass this check, such as knowledge; may repeat"},
      {"--rule", "'CONDITION'", &options.rule,
       "One more check, named rule, such as 'ece < 0.05 and auc > 0.7'"},
      {"--level", "P", &options.level, "The chance of a false alarm that you accept (0.05)"},
      {"--seed", "N", &options.seed, "For the decoys' coins, and for shuffling unordered rows (0)"},
      {"--curves", "", &options.curves,
       "Add the reliability curve and evidence over time to --json"}};
}

Command audit_command() {
  const auto arguments = std::make_shared<AuditArguments>();
  std::vector<Flag> flags = audit_flags(arguments->audit);
  flags.push_back(arguments->html.flag());
  return {
      "audit", "Does this forecaster know anything, and who else passes the same checks?",
      "Examples:\n"
      "  forecheck audit examples/rain.csv\n"
      "  forecheck audit models.csv --forecast new,old --outcome defaulted --unordered\n"
      "  forecheck audit daily.csv --require knowledge --require calibration --json\n\n"
      "Exit status: 0 if the audit ran, 1 if a --require was not met, 2 for bad input or usage.",
      record_flags(*arguments, std::move(flags)), [arguments] { return run_audit(*arguments); }};
}

}  // namespace forecheck::cli
