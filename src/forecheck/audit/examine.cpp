#include "forecheck/audit/examine.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/audit/battery.hpp"
#include "forecheck/audit/curves.hpp"
#include "forecheck/audit/monitoring.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/scores/shuffle.hpp"

namespace forecheck {
namespace {

Claims claims_of(Figures& figures) {
  const Calibration& calibration = figures.calibration();
  const double knowledge = figures.knowledge_log_e(Rung::kHeadline);
  // Whoever knows something has skill.
  return {{knowledge},
          {std::max(knowledge, figures.knowledge_log_e(Rung::kBaseRate))},
          {.log_e = calibration.evidence.log_e,
           .p_value = figures.round_faults().p_value,
           .bets_log_e = calibration.bets_log_e}};
}

void describe_timing(Figures& figures, Findings& findings) {
  const Record& record = figures.record();
  const StepWeights& step_weights = figures.step_weights();
  findings.timing = record.frame.timing;
  findings.steps = record.steps();
  findings.longest_lead = step_weights.lead();
  findings.rounds = {figures.rounds().count(), figures.rounds().layout().lead};
  findings.cautious = step_weights.cautious();
  if (figures.placement().past)
    findings.spacing = spacing_of(figures.placement().past->events().frame.days);
  // A few repeated dates are no panel.
  findings.pools_unknown_series =
      2 * record.rows() >= 3 * record.steps() && record.frame.series.empty();
}

void describe_knowledge(Figures& figures, Findings& findings) {
  const Record& record = figures.record();
  findings.has_baseline = record.has_baseline();
  for (std::size_t row = 0; row < record.rows() && findings.has_baseline; ++row)
    findings.without_baseline += record.has_baseline(row) ? 0 : 1;
  findings.contested_rows = record.rows();
  if (figures.own().other_knowledge_log_e()) return;
  findings.copy = figures.against_copy();
  findings.credit = figures.against_base_rate().credit;
  if (record.frame.timing.ordered || !findings.copy->saw_nothing())
    findings.contested_rows = findings.copy->rows;
}

void describe_calibration(Figures& figures, double level, Findings& findings) {
  const RoundFaults& by_rounds = figures.round_faults();
  findings.calibration = figures.calibration();
  findings.calibration_reach = figures.calibration_reach(kAmpleLogE - std::log(level));
  findings.doubt = {by_rounds.usual_log_e};
  findings.doubt_reach = by_rounds.usual_reach;
}

Findings findings_of(Figures& figures, const AuditOptions& options, std::size_t entries) {
  const Record& record = figures.record();
  Findings findings;
  // Before the battery, which would otherwise scan without naming anything.
  if (figures.placement().subgroups != nullptr)
    findings.scan = scan_findings(figures, options.level);
  findings.claims = claims_of(figures);
  findings.checks = run_battery(figures, options);
  for (const CheckResult& check : findings.checks) {
    const Claim claim = check.info->claim;
    if (!options.final || (claim != Claim::kKnowledge && claim != Claim::kBeatsBaseRate)) continue;
    Evidence& evidence =
        claim == Claim::kKnowledge ? findings.claims.knowledge : findings.claims.beats_base_rate;
    evidence.p_value = check.verdict.p_value;
    evidence.is_final = true;
  }
  // A table shows only whether an approximate test fails.
  if (options.is_for_table && options.require.empty()) {
    std::erase_if(findings.checks, [](const CheckResult& check) {
      return check.info->guarantee != Guarantee::kApproximate || check.passed() != false;
    });
  }
  findings.checks.shrink_to_fit();
  describe_timing(figures, findings);
  describe_knowledge(figures, findings);
  describe_calibration(figures, options.level, findings);
  figures.own().describe(options, findings);
  if (find_check("stable")->suits(record))
    findings.stability = stability_of(figures, options.level);
  if (options.curves) findings.curves = curves_of(figures, entries);
  return findings;
}

}  // namespace

void in_judging_order(Figures& figures, std::uint64_t seed,
                      const std::function<void(Figures&)>& job) {
  const Record& record = figures.record();
  if (!is_shuffled(record.frame.timing, record.steps())) return job(figures);
  std::vector<RowIndex> order = shuffled_order(record, seed);
  const OwnedRecord copy = unordered_copy(record, order);
  Placement placement = figures.placement();
  for (RowIndex& row : order) row = placement.rows.empty() ? row : placement.rows[row];
  placement.rows = order;
  placement.known = {};
  Figures shuffled_figures(copy.view(), std::move(placement));
  job(shuffled_figures);
}

bool is_shuffled(const Timing& timing, std::size_t steps) {
  return !timing.ordered || (steps == 1 && timing.independent && timing.lead == 1);
}

Examination examine(Figures& figures, const AuditOptions& options, bool with_decoys,
                    std::size_t entries) {
  Examination examination;
  in_judging_order(figures, options.seed, [&](Figures& judged) {
    parallel_for(with_decoys ? 2 : 1, [&](std::size_t task) {
      if (task == 0) {
        examination.findings = findings_of(judged, options, entries);
      } else {
        examination.decoys = run_decoys(judged.record(), judged.placement(), options);
      }
    });
  });
  return examination;
}

}  // namespace forecheck
