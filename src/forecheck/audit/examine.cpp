#include "forecheck/audit/examine.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/audit/amounts/examine.hpp"
#include "forecheck/audit/battery.hpp"
#include "forecheck/audit/curves.hpp"
#include "forecheck/audit/monitoring.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/shuffle.hpp"
#include "forecheck/stats/top_label.hpp"

namespace forecheck {
namespace {

/// Runs a job on the figures or, if the rows have no order, on those of a shuffled copy.
template <class Job>
auto in_judging_order(Figures& figures, std::uint64_t seed, const Job& job) {
  const Record& record = figures.record();
  if (!is_shuffled(record.frame.timing, record.steps())) return job(figures);
  std::vector<RowIndex> order = shuffled_order(record, seed);
  const OwnedRecord copy = unordered_copy(record, order);
  const Placement& placement = figures.placement();
  for (RowIndex& row : order) row = placement.rows.empty() ? row : placement.rows[row];
  Figures shuffled_figures(
      copy.view(), {.past = placement.past, .rows = order, .subgroups = placement.subgroups});
  return job(shuffled_figures);
}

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

/// By Mann and Whitney's test, at about 5% over all the events.
bool discriminates(Figures& figures) {
  const auto rows = static_cast<double>(figures.scored().rows());
  const double bar = 4 + 2 * std::log(static_cast<double>(figures.events().size()));
  return std::ranges::any_of(figures.events(), [&](const Corp& event) {
    return event.auc && std::pow(*event.auc - 0.5, 2) * 12 * rows * event.unc > bar;
  });
}

void describe_timing(Figures& figures, Findings& findings) {
  const Record& record = figures.record();
  const Bundles& bundles = figures.bundles();
  findings.timing = record.frame.timing;
  findings.steps = record.steps();
  findings.longest_lead = bundles.lead();
  findings.rounds = {figures.rounds().count(), figures.rounds().layout().lead};
  findings.cautious = bundles.cautious();
  if (figures.placement().past)
    findings.spacing = spacing_of(figures.placement().past->events().frame.days);
  // A few repeated dates are no panel.
  findings.pools_unknown_series =
      2 * record.rows() >= 3 * record.steps() && record.frame.series.empty();
  if (record.rows_share_steps() && !record.kind.is_amount())
    findings.design_effect = design_effect(record);
}

void describe_knowledge(Figures& figures, Findings& findings) {
  const Record& record = figures.record();
  findings.discriminates = !record.kind.is_amount() && discriminates(figures);
  findings.has_baseline = !record.baseline.empty();
  findings.without_baseline =
      std::ranges::count_if(record.baseline, [](double p) { return std::isnan(p); }) /
      record.width();
  findings.contested_rows = record.rows();
  if (record.frame.timing.cohorts && !record.kind.is_amount()) return;
  findings.copy = figures.knowledge_test().copy();
  findings.credit = figures.knowledge_test().credit();
  if (record.frame.timing.ordered || !findings.copy->saw_nothing())
    findings.contested_rows = findings.copy->rows;
}

void describe_calibration(Figures& figures, double level, Findings& findings) {
  const RoundFaults& by_rounds = figures.round_faults();
  findings.calibration = figures.calibration();
  findings.calibration_reach = figures.calibration_reach(kAmpleLogE - std::log(level));
  findings.doubt = {by_rounds.usual_log_e};
  findings.doubt_reach = by_rounds.usual_reach;
  if (figures.record().kind.is_amount()) return;
  if (goes_by_usual_test(findings, level)) {
    findings.calibration.evidence.largest_term = fault_of_claim(by_rounds.likeliest);
    findings.calibration.worst_event = by_rounds.likeliest_event;
  }
  const BinaryRows& worst = figures.event(findings.calibration.worst_event);
  findings.is_rounded = OddsBets(worst).is_on_grid();
  findings.calibration_line = calibration_line(worst);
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
  describe_timing(figures, findings);
  describe_knowledge(figures, findings);
  describe_calibration(figures, options.level, findings);
  if (record.kind.is_amount()) {
    describe_amounts(figures, options, findings);
  } else {
    findings.ece = figures.ece().value();
    if (!record.kind.is_binary()) findings.top_label_ece = top_label(figures.scored()).ece;
  }
  if (find_check("stable")->suits(record))
    findings.stability = stability_of(figures, options.level);
  findings.has_segments = !record.frame.segments.empty();
  if (findings.has_segments && record.kind.is_one_event()) {
    const Segments& segments = figures.segments();
    findings.segments = segments.kept.size();
    findings.short_segments = segments.too_short;
    findings.distance = distance_from_truth(segments.kept,
                                            {findings.cautious ? findings.longest_lead : 1,
                                             findings.timing.independent, findings.timing.ordered},
                                            options.level);
  }
  if (options.curves) findings.curves = curves_of(figures, options.seed, entries);
  return findings;
}

}  // namespace

bool goes_by_usual_test(const Findings& findings, double level) {
  const Evidence& fault = findings.claims.miscalibration;
  return fault.log_e < -std::log(level) && fault.p_value && *fault.p_value <= level;
}

bool is_shuffled(const Timing& timing, std::size_t steps) {
  return !timing.ordered || (steps == 1 && timing.independent && timing.lead == 1);
}

Examination examine(Figures& figures, const AuditOptions& options, bool with_decoys,
                    std::size_t entries) {
  return in_judging_order(figures, options.seed, [&](Figures& judged) {
    Examination examination;
    parallel_for(with_decoys ? 2 : 1, [&](std::size_t task) {
      if (task == 0) {
        examination.findings = findings_of(judged, options, entries);
      } else {
        examination.decoys = run_decoys(judged.record(), judged.placement(), options);
      }
    });
    return examination;
  });
}

}  // namespace forecheck
