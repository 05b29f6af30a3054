#include "forecheck/audit/monitoring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "forecheck/audit/score.hpp"
#include "forecheck/checks/calibration.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/numerics/multiplicity.hpp"
#include "forecheck/stats/subgroups/cuts.hpp"

namespace forecheck {

Stability stability_of(Figures& figures, double level) {
  const auto [evidence, event, bets_log_e] = figures.stability();
  Stability stability{{.log_e = evidence.log_e, .bets_log_e = bets_log_e}};
  if (evidence.log_e < -std::log(level)) return stability;
  const BinaryRows rows = figures.own().watched_events()[event];
  auto steps = steps_before_change(rows, figures.step_weights(), evidence.lean);
  // A bin that came into use only with the fault has no earlier rows to show a change from.
  if (!steps && evidence.lean.on < kOddsBins)
    steps = steps_before_change(rows, figures.step_weights(), {Lean::kBias, evidence.lean.raises});
  if (!steps) return stability;
  Figures earlier(figures.scored().first_steps(*steps));
  if (earlier.stability().evidence.log_e >= -std::log(level)) return stability;
  const BinaryRows since = rows.slice(earlier.record().rows(), rows.size());
  stability.change = Change{
      .rows_before = earlier.record().rows(),
      .event = event,
      .expected = std::accumulate(since.forecasts.begin(), since.forecasts.end(), 0.0),
      .observed = std::accumulate(since.outcomes.begin(), since.outcomes.end(), std::size_t{0})};
  return stability;
}

ScanFindings scan_findings(Figures& figures, double level) {
  const Scan& scan = figures.subgroups(-std::log(level * kMostSubgroupsNamed));
  return {{.log_e = scan.log_e, .bets_log_e = scan.bets_log_e},
          scan,
          reach_of_bets(figures, Claim::kFailingSubgroup, kAmpleLogE - std::log(level))};
}

void decide_stability(std::span<Findings* const> judged, double level) {
  std::vector<Evidence*> family;
  for (Findings* findings : judged) {
    if (findings->stability) family.push_back(&findings->stability->evidence);
  }
  set_thresholds(family, level);
  for (Findings* findings : judged) {
    auto& stability = findings->stability;
    if (stability && !stability->evidence.suffices()) stability->change.reset();
  }
}

void decide_subgroups(std::span<Findings* const> judged, double level) {
  std::vector<ScanFindings*> scans;
  std::vector<double> log_e;
  for (Findings* findings : judged) {
    if (!findings->scan) continue;
    for (const Subgroup& one : scans.emplace_back(&*findings->scan)->scan.strongest)
      log_e.push_back(one.net_log_e);
  }
  if (scans.empty()) return;
  // Each scan's prior has paid for its own subgroups, so the claims count as one for each scan.
  const auto claims = static_cast<double>(scans.size());
  const auto listed = static_cast<double>(std::max<std::size_t>(log_e.size(), 1));
  const double needed = e_bh_threshold(log_e, level * listed / claims);
  for (ScanFindings* found : scans) {
    std::vector<Subgroup>& named = found->scan.strongest;
    std::erase_if(named, [&](const Subgroup& one) { return one.net_log_e < needed; });
    found->evidence.log_needed = needed;
    const double bets_log_e = found->evidence.bets_log_e;
    found->evidence.proved = found->evidence.suffices() && (bets_log_e == found->evidence.log_e ||
                                                            bets_log_e >= std::log(claims / level));
  }
}

void warn_of_silence(std::span<const Entry> entries, Kind kind, Diagnostics& diagnostics) {
  constexpr std::size_t kSilentSteps = 3;
  for (const auto& [panel, column, first_row] : entries) {
    const Record events = panel->events(kind);
    const std::vector<RowIndex> rows = Answers::in(*column, kind).rows;
    if (rows.empty() || !events.frame.timing.ordered) continue;
    const std::size_t silent = events.steps() - 1 - events.step_of(rows.back());
    if (silent < kSilentSteps) continue;
    diagnostics.warn("gone_silent",
                     "{} has no forecast in the last {}, and stable cannot judge those.",
                     quoted_name(column->name, panel->group), count_of(silent, "step"));
  }
}

void note_limits_of_scans(AuditResult& result) {
  bool skipped_pairs = false;
  std::set<std::string> crowded;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (!forecaster.findings || !forecaster.findings->scan) continue;
    const Scan& scan = forecaster.findings->scan->scan;
    skipped_pairs = skipped_pairs || scan.skipped_pairs;
    crowded.insert(scan.crowded_columns.begin(), scan.crowded_columns.end());
  }
  if (skipped_pairs)
    result.diagnostics.note("scan_limited",
                            "⟦--scan⟧ looked in each column alone, since pairs of them would take "
                            "too long. To try pairs too, name fewer columns.");
  if (crowded.empty()) return;
  result.diagnostics.note("scan_limited", "⟦--scan⟧ tested only the {} commonest values of {}.",
                          with_commas(kMostLabelsScanned),
                          quoted_list({crowded.begin(), crowded.end()}));
}

}  // namespace forecheck
