#include "forecheck/api/attack.hpp"

#include <memory>

#include "forecheck/cli/commands.hpp"
#include "forecheck/cli/html_file.hpp"
#include "forecheck/cli/terminal.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::cli {
namespace {

struct AttackArguments {
  AttackOptions attack;
  RunOptions run;
  bool json = false;
  HtmlFile html;
};

ExitCode run_attack(AttackArguments& arguments) {
  arguments.run.progress = terminal_progress();
  arguments.html.prepare(arguments.attack.out);
  const AttackResult result = attack(arguments.attack, arguments.run);
  print_result(arguments.json ? to_json(result) : to_text(result));
  print_messages("warning: ", warnings_in(result.diagnostics));
  arguments.html.write(result);
  return kRan;
}

}  // namespace

Command attack_command() {
  const auto arguments = std::make_shared<AttackArguments>();
  AttackOptions& a = arguments->attack;
  return {
      "attack",
      "Could someone who knows nothing pass this check? Build that forecaster",
      "Examples:\n"
      "  forecheck attack --check spiegelhalter\n"
      "  forecheck attack --rule 'ece < 0.1 and spiegelhalter_p > 0.05' --out cheater.json\n"
      "  forecheck attack --check kuiper --pool sequences --days 12\n\n"
      "forecheck list shows the checks and pools. The exit status is 0 for either verdict.",
      {{"Options",
        {{"--check", "CHECK", &a.check, "The check to attack"},
         {"--rule", "EXPRESSION", &a.rule, "Or a rule over a record's figures: 'ece < 0.05'"},
         {"--days", "N", &a.days, "The rows in a record that the check judges (365)"},
         {"--pool", "POOL", &a.pool, "The natures, or sources of outcomes, to pass on (standard)"},
         {"--also-on", "POOL", &a.also_on, "Also try it on these, without training for them"},
         {"--out", "FILE", &a.out, "Save the cheater, for replay and simulate"},
         {"--json", "", &arguments->json, "Print one JSON object instead of text"},
         arguments->html.flag(),
         {"--seed", "N", &a.seed, "For every game's coins (0)"},
         {"--threads", "N", &arguments->run.threads,
          "Use at most N threads (all cores); results are the same"}}},
       {"Training",
        {{"--slack", "X", &a.slack,
          "How far below the truth's pass rate the cheater's may be (0.1)"},
         {"--rounds", "L", &a.rounds, "Rounds of training (enough for the slack)"},
         {"--samples", "N|paper", &a.samples, "Games for each round and nature (1)"}}},
       {"Verdict",
        {{"--trials", "N", &a.trials, "Fresh games against each nature (500)"},
         {"--gameable-above", "P", &a.gameable_above,
          "The pass rate to be shown on every nature (0.5)"},
         {"--level", "P", &a.level,
          "The chance that the bound is wrong, and a check's default level (0.05)"}}}},
      [arguments] { return run_attack(*arguments); }};
}

}  // namespace forecheck::cli
