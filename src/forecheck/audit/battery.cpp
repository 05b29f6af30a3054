#include "forecheck/audit/battery.hpp"

#include "forecheck/checks/calibration.hpp"
#include "forecheck/script/rule.hpp"

namespace forecheck {

std::vector<CheckResult> run_battery(Figures& figures, const AuditOptions& options) {
  std::vector<CheckResult> results;
  results.reserve(check_table().size());
  RandomStream coins(options.seed, Purpose::kCheck);
  for (const CheckInfo& check : check_table()) {
    if (!check.suits(figures.record()) ||
        (check.claim == Claim::kFailingSubgroup && figures.placement().subgroups == nullptr))
      continue;
    if (options.final &&
        (check.claim == Claim::kKnowledge || check.claim == Claim::kBeatsBaseRate)) {
      const Rung rung = check.claim == Claim::kKnowledge ? Rung::kHeadline : Rung::kBaseRate;
      const double p = figures.knowledge_p_value(rung);
      results.push_back({&check, {p <= options.level, p, options.level, p}});
    } else if (is_fault(check.claim)) {
      // Whether a pass is vacuous is dear to work out, and waits for the audit's own threshold.
      results.push_back({&check, CalibrationCheck(options.level, check.claim).verdict_on(figures)});
    } else if (check.make != nullptr) {
      results.push_back({&check, check.make(options.level)->judge(figures, coins)});
    } else if (options.own_check) {
      results.push_back({&check, options.own_check()->judge(figures, coins)});
    } else if (!options.rule.empty()) {
      results.push_back({&check, RuleCheck(options.rule).judge(figures, coins)});
    }
  }
  return results;
}

}  // namespace forecheck
