#include "forecheck/kinds/probabilities/figures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/stats/calibration/odds_bets.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"
#include "forecheck/stats/rounds/planning.hpp"
#include "forecheck/stats/scores/mean_scores.hpp"

namespace forecheck {
namespace {

/// By Mann and Whitney's test, at about 5% over all the events.
bool discriminates(Figures& figures) {
  const auto rows = static_cast<double>(figures.scored().rows());
  const double bar = 4 + 2 * std::log(static_cast<double>(of_classes(figures).events().size()));
  return std::ranges::any_of(of_classes(figures).events(), [&](const Corp& event) {
    return event.auc && std::pow(*event.auc - 0.5, 2) * 12 * rows * event.unc > bar;
  });
}

/// The edge seen is the Brier score that it saved on the base rate, or would once recalibrated.
void estimate_shortfall(ForecasterResult& forecaster) {
  Findings& findings = *forecaster.findings;
  const Scores& scores = *forecaster.scores;
  const Evidence& evidence = findings.claims.knowledge;
  if (evidence.suffices() || evidence.is_final || !scores["skill"] || findings.contested_rows == 0)
    return;
  // Its edge on the base rate is then its copy's, and more rows would not change that.
  if (findings.claims.beats_base_rate.suffices() && evidence.log_e <= 0) return;
  const std::vector<Corp>& events = probability_scores(forecaster).events;
  const double rate = events.size() == 1 ? events.front().base_rate : 0.5;
  const bool goes_by_ranks = probability_findings(forecaster).discriminates &&
                             (findings.timing.cohorts || findings.credit >= Credit::kRecalibrated);
  double skill = goes_by_ranks ? *scores["dsc"] / *scores["unc"] : *scores["skill"];
  if (const auto edge = scores["baseline_skill"]; edge && *edge < 1)  // Only what it saves on that.
    skill = std::min(skill, *edge / (1 - *edge) * (1 - *scores["skill"]));
  const auto rows = more_rows_needed(knowledge_growth(rate, skill * rate * (1 - rate)).lower,
                                     evidence.log_e, evidence.log_needed, findings.contested_rows);
  if (!rows) return;
  const bool steps_count = findings.cautious && !findings.timing.cohorts;
  findings.shortfall = shortfall_of(
      *rows, forecaster.rows, steps_count ? findings.steps : forecaster.rows, findings.spacing);
}

}  // namespace

void ProbabilityFigures::describe(const AuditOptions& options, Findings& findings) {
  const Record& record = all_->record();
  if (record.rows_share_steps()) findings.design_effect = design_effect(record);

  Calibration& calibration = findings.calibration;
  if (findings.goes_by_usual_test(options.level)) {
    calibration.evidence.largest_term = fault_of_claim(all_->round_faults().likeliest);
    calibration.worst_event = all_->round_faults().likeliest_event;
  }
  constexpr std::array kTerms = {"bias", "bias", "confidence", "confidence", "local", "confidence"};
  findings.largest_fault = kTerms.at(static_cast<std::size_t>(calibration.evidence.largest_term));
  const Corp& totals = events()[calibration.worst_event];
  const auto rows = static_cast<double>(all_->scored().rows());
  findings.expected = totals.mean_forecast * rows;
  findings.observed = std::llround(totals.base_rate * rows);
  const BinaryRows& worst = event(calibration.worst_event);
  findings.is_rounded = OddsBets(worst).is_on_grid();

  auto& own = findings.details.emplace<ProbabilityFindings>();
  own.discriminates = discriminates(*all_);
  if (!options.is_for_table) {
    own.line = calibration_line(worst);
    if (own.line) own.line_intervals = line_intervals(worst, *own.line, all_->rounds());
    findings.ratio = event_ratio(worst, all_->rounds());
  }
  own.ece = ece();
  if (record.kind.is_top_label()) own.top_label_ece = own.ece;
  if (!record.kind.is_binary()) own.top_label_ece = top_label(all_->scored()).ece;
  own.has_segments = !record.frame.segments.empty();
  if (own.has_segments && record.kind.is_one_event()) {
    own.segments = segments().kept.size();
    own.short_segments = segments().too_short;
    own.distance = distance_from_truth(segments().kept,
                                       {findings.cautious ? findings.longest_lead : 1,
                                        findings.timing.independent, findings.timing.ordered},
                                       options.level);
  }
  for (std::size_t i = 0; options.curves && i < std::min(record.width(), kMostClassesCharted); ++i)
    own.bands.push_back(consistency_band(ranked(i), options.seed));
}

void ProbabilityKind::look_ahead(ForecasterResult& forecaster) const {
  estimate_shortfall(forecaster);
  const bool has_edge =
      probability_findings(forecaster).discriminates || forecaster.score("skill") > 0;
  forecaster.findings->outlook = has_edge ? Outlook::kOpen : Outlook::kNoEdge;
}

}  // namespace forecheck
