#include "forecheck/audit/examine.hpp"

#include <algorithm>
#include <cmath>

#include <array>
#include <functional>

#include "forecheck/audit/battery.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/stats/cautious.hpp"
#include "forecheck/stats/design_effect.hpp"
#include "forecheck/stats/shuffle.hpp"

namespace forecheck {
namespace {

/// Runs a job on the figures or, if the rows have no order, on those of a shuffled copy.
template <class Job>
auto in_judging_order(Figures& figures, std::uint64_t seed, const Job& job) {
  const Record& record = figures.record();
  if (!is_shuffled(record.frame.timing, record.steps())) return job(figures);
  const OwnedRecord copy = shuffled(record, seed);
  Figures shuffled_figures(copy.view());
  return job(shuffled_figures);
}

Claims claims_of(Figures& figures) {
  return {{figures.knowledge_log_e(Rung::kHeadline)},
          {figures.knowledge_log_e(Rung::kBaseRate)},
          {figures.calibration().evidence.log_e}};
}

Claims claims_if_independent(Record record, std::uint64_t seed) {
  record.frame.timing.independent = true;
  Figures figures(record);
  return in_judging_order(figures, seed, claims_of);
}

Checkpoint checkpoint_of(Figures& figures) {
  return {figures.scored().rows(), figures.knowledge_log_e(Rung::kHeadline),
          figures.calibration().evidence.log_e};
}

Curves curves_of(Figures& figures, std::uint64_t seed) {
  Curves curves;
  const Record& record = figures.record();
  for (std::size_t event = 0; event < record.width(); ++event) {
    curves.bands.push_back(consistency_band(figures.ranked(event), seed));
  }
  for (std::size_t steps = 1; steps < record.steps() && record.frame.timing.ordered; steps *= 2) {
    Figures so_far(record.first_steps(steps));
    curves.evidence.push_back(checkpoint_of(so_far));
  }
  curves.evidence.push_back(checkpoint_of(figures));
  return curves;
}

Findings findings_of(Figures& figures, const AuditOptions& options) {
  const Record& record = figures.record();
  Findings findings;
  findings.checks = run_battery(figures, options);
  findings.claims = claims_of(figures);
  findings.timing = record.frame.timing;
  findings.steps = record.steps();
  findings.cautious = is_cautious(record);
  if (findings.cautious) {
    findings.weight_per_row = static_cast<double>(figures.scored().steps()) *
                              cautious_weight(record.frame.timing, figures.scored().rows());
  }
  findings.has_baseline = !record.baseline.empty();
  findings.contested_rows = figures.likelihood().rows;
  findings.without_baseline =
      std::ranges::count_if(figures.scored().baseline, [](double p) { return std::isnan(p); }) /
      record.width();
  findings.toned_down = figures.likelihood().toned_down;
  findings.calibration = figures.calibration();
  findings.ece = figures.ece().value();
  if (figures.scored().rows_share_steps()) findings.design_effect = design_effect(figures.scored());
  if (findings.cautious && record.frame.timing.lead == 1) {
    findings.if_independent = claims_if_independent(record, options.seed);
  }
  findings.has_segments = !record.frame.segments.empty();
  if (findings.has_segments && record.kind.is_one_event()) {
    const Segments& segments = figures.segments();
    findings.segments = segments.kept.size();
    findings.short_segments = segments.too_short;
    findings.distance = distance_from_truth(segments.kept, record.frame.timing, options.level);
  }
  if (options.curves) findings.curves = curves_of(figures, options.seed);
  return findings;
}

}  // namespace

bool is_shuffled(const Timing& timing, std::size_t steps) {
  return !timing.ordered || (steps == 1 && timing.independent && timing.lead == 1);
}

Examination examine(Figures& figures, const AuditOptions& options, bool with_decoys) {
  return in_judging_order(figures, options.seed, [&](Figures& judged) {
    Examination examination;
    parallel_for(with_decoys ? 2 : 1, [&](std::size_t task) {
      if (task == 0) {
        examination.findings = findings_of(judged, options);
      } else {
        examination.decoys = run_decoys(judged.record(), options);
      }
    });
    return examination;
  });
}

}  // namespace forecheck
