#include "forecheck/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "forecheck/audit/curves.hpp"
#include "forecheck/audit/entries.hpp"
#include "forecheck/audit/examine.hpp"
#include "forecheck/audit/market.hpp"
#include "forecheck/audit/monitoring.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/script/rule.hpp"
#include "forecheck/stats/rounds/design_effect.hpp"

namespace forecheck {
namespace {

/// Whether two columns of a panel answered the same events, in one form, and knew the same.
bool are_alike_to_decoys(const ForecastColumn& one, const ForecastColumn& other, Kind kind) {
  if (one.without_forecast != other.without_forecast || one.rows != other.rows ||
      one.known_steps != other.known_steps ||
      (one.amounts.all && one.amounts.all->form != other.amounts.all->form))
    return false;
  for (std::size_t entry = 0; entry < one.entries(kind) && one.without_forecast > 0; ++entry) {
    if (one.has_entry(entry, kind) != other.has_entry(entry, kind)) return false;
  }
  return true;
}

/// For each entry, the one that runs its decoys. Those see no forecasts, so a run can be shared.
std::vector<std::size_t> decoy_runners(const std::vector<Entry>& entries, Kind kind) {
  constexpr std::size_t kMostTried = 64;
  std::vector<std::size_t> runners(entries.size());
  std::vector<std::size_t> earlier;  // The panel's runners.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const Entry& entry = entries[i];
    runners[i] = i;
    if (i > 0 && entries[i - 1].panel != entry.panel) earlier.clear();
    // An order of its own depends on its forecasts. With gaps, one step may be all that it has.
    const Timing& timing = entry.panel->frame.timing;
    const std::vector<RowIndex>& ends = entry.panel->frame.step_ends;
    const std::size_t steps = entry.column->without_forecast > 0
                                  ? 1
                                  : ends.end() - std::ranges::upper_bound(ends, entry.first_row);
    if (entry.column->is_empty() || entry.column->has_baseline() || is_shuffled(timing, steps))
      continue;
    const auto same = std::ranges::find_if(earlier, [&](std::size_t other) {
      return are_alike_to_decoys(*entry.column, *entries[other].column, kind);
    });
    if (same != earlier.end()) {
      runners[i] = *same;
    } else if (earlier.size() < kMostTried) {
      earlier.push_back(i);
    }
  }
  return runners;
}

void attach(const DecoyRun& decoys, Findings& findings) {
  findings.decoys = decoys.names;
  findings.decoy_figures = decoys.figures;
  findings.decoy_rows = decoys.rows;
  for (std::size_t i = 0; i < findings.checks.size(); ++i) {
    findings.checks[i].passed_without_knowledge = decoys.passers[i];
    findings.checks[i].decoys_were_judged = decoys.judged[i] > 0;
  }
}

/// Each kind of claim is decided separately.
void set_claim_thresholds(const std::vector<Claims*>& family, double level) {
  for (const auto kind : {&Claims::knowledge, &Claims::beats_base_rate, &Claims::miscalibration}) {
    std::vector<Evidence*> alike;
    alike.reserve(family.size());
    for (Claims* claims : family) alike.push_back(&(claims->*kind));
    set_thresholds(alike, level);
  }
}

void restate_checks(Findings& findings) {
  const Evidence& fault = findings.claims.miscalibration;
  findings.calibration_is_vacuous = !fault.suffices() && !findings.calibration_is_in_doubt() &&
                                    findings.calibration_reach < fault.log_needed &&
                                    findings.doubt_reach < findings.doubt.log_needed;
  for (CheckResult& check : findings.checks) {
    const Claim claim = check.info->claim;
    if (findings.evidence_of(claim) == nullptr) continue;
    const Evidence& evidence = *findings.evidence_of(claim);
    const double reach =
        claim == Claim::kFailingSubgroup ? findings.scan->reach : findings.calibration_reach;
    check.verdict.statistic = evidence.log_e;
    check.verdict.threshold = evidence.is_final ? evidence.p_needed : evidence.log_needed;
    check.verdict.vacuous = is_fault(claim) && !evidence.suffices() && reach < evidence.log_needed;
    check.verdict.passed = evidence.suffices() == (check.info->better == Better::kHigher);
    if (claim != Claim::kMiscalibration) continue;
    check.in_doubt = findings.calibration_is_in_doubt();
    check.verdict.passed = check.verdict.passed && !check.in_doubt;
    check.verdict.vacuous = findings.calibration_is_vacuous;
  }
}

/// Whether the rows that lack an outcome could bring a fault within chance, had they gone the other
/// way. Those that are not due yet do not count.
bool could_be_censoring(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  if (forecaster.overdue == 0 || !findings.seems_off()) return false;
  const double rate = findings.expected / static_cast<double>(forecaster.rows);
  const double sd = std::sqrt(findings.expected * (1 - rate));
  const double excess = static_cast<double>(findings.observed) - findings.expected;
  const double shape = sd * std::sqrt(2 * std::max(0.0, findings.claims.miscalibration.log_e));
  const double pull = excess > 0 ? rate : 1 - rate;  // Of one row, against the excess.
  return static_cast<double>(forecaster.overdue) * pull >=
         std::max(std::abs(excess), shape) - 2 * sd;
}

/// It takes back those verdicts, once they are decided.
void allow_for_censoring(AuditResult& result) {
  const std::string names = names_where(result.forecasters, [&](std::size_t i) {
    ForecasterResult& forecaster = result.forecasters[i];
    if (!forecaster.findings || !could_be_censoring(forecaster)) return false;
    Findings& findings = *forecaster.findings;
    findings.may_be_censored = findings.claims.miscalibration.contradicted = true;
    findings.claims.miscalibration.proved = false;
    if (findings.stability) findings.stability = {{.contradicted = true}};
    restate_checks(findings);
    return true;
  });
  if (names.empty()) return;
  result.diagnostics.add(Severity::kDoubt, "censored_outcomes",
                         "The calibration of {} looks off, but so it would if outcomes went "
                         "missing because of what happened, as when patients are censored. Do not "
                         "recalibrate on these rows, and no requirement is met. Judge only rows "
                         "that were followed for the whole term, whatever became of them.",
                         names);
}

void decide_together(std::vector<ForecasterResult>& forecasters, double level) {
  std::vector<Findings*> judged;
  std::vector<Claims*> family;
  std::vector<Evidence*> doubts;
  for (ForecasterResult& forecaster : forecasters) {
    if (!forecaster.findings) continue;
    Findings& findings = *judged.emplace_back(&*forecaster.findings);
    family.push_back(&findings.claims);
    doubts.push_back(&findings.doubt);
  }
  set_claim_thresholds(family, level);
  set_thresholds(doubts, level);
  decide_stability(judged, level);
  decide_subgroups(judged, level);
  decide_markets(judged, level);
  for (Findings* findings : judged) {
    restate_checks(*findings);
    if (findings->curves) mark_crossings(findings->claims, *findings->curves);
  }
}

void warn_of_dependence(AuditResult& result) {
  double largest = 0;
  const std::string names = names_where(result.forecasters, [&](std::size_t i) {
    const auto& findings = result.forecasters[i].findings;
    if (!findings || findings->cautious ||
        !is_clearly_large(findings->design_effect.value_or(0), findings->steps))
      return false;
    largest = std::max(largest, *findings->design_effect);
    return true;
  });
  if (!names.empty()) result.diagnostics.push_back(dependence_warning(names, largest));
}

Hindrance hindrance_of(const ForecasterResult& forecaster) {
  using enum Hindrance;
  const Findings& findings = *forecaster.findings;
  if (forecaster.knows()) return kNone;
  if (forecaster.is_baseline) return kIsBaseline;
  if (findings.steps == 1 && findings.cautious && forecaster.rows > 1 && !findings.timing.cohorts)
    return kOneTime;
  if ((*forecaster.scores)["unc"] == 0) return kOneOutcome;
  if (forecaster.rows < kFewestRowsTested) return kFewRows;
  if (findings.timing.lacks_history) return kHiddenHistory;
  if (findings.contested_rows < kFewestRowsTested) return kFewTested;
  return findings.copy && !findings.copy->has_rounds ? kFewRounds : kNone;
}

std::string_view how_unmet(const ForecasterResult& forecaster, const CheckInfo* required,
                           bool doubted) {
  if (!forecaster.findings) return "got no verdict on";
  const auto& checks = forecaster.findings->checks;
  const auto check = std::ranges::find(checks, required, &CheckResult::info);
  if (check == checks.end() || !check->passed()) return "could not be judged by";
  if (check->in_doubt) return "is in doubt on";
  if (!*check->passed()) return "did not pass";
  if (check->verdict.vacuous) return "has too little data for a pass to mean anything in";
  return doubted ? "has only a doubted pass (see the warning) of" : "";
}

void list_unmet(AuditResult& result, const std::vector<std::string>& require) {
  for (const std::string& required : require) {
    for (const ForecasterResult& forecaster : result.forecasters) {
      const CheckInfo* check = find_check(required);
      if (forecaster.is_baseline && check->claim == Claim::kKnowledge)
        continue;  // It cannot beat itself.
      const std::string_view how =
          how_unmet(forecaster, check, result.diagnostics.has(Severity::kDoubt));
      if (how.empty()) continue;
      result.unmet.push_back(fmt::format("{} {} the required check {}.",
                                         quoted_name(forecaster.name, forecaster.group), how,
                                         required));
    }
  }
}

void require_suitable(const Dataset& dataset, const AuditOptions& options) {
  if (options.own_check && !dataset.kind.has_classes()) {
    throw InputError("a function can judge only probabilities, and these forecasts are of amounts",
                     "Write the rule as a condition, such as ⟦--rule coverage_90 > 0.85⟧.");
  }
  if (options.final) refuse_if_strict(dataset);
  for (const Panel& panel : dataset.panels) {
    if (options.last && !panel.frame.timing.ordered) {
      throw InputError("⟦--last⟧ needs rows that are in order of time, and these have no order",
                       "Give ⟦--time COL⟧ or ⟦--file-order⟧.");
    }
    if (options.final && panel.frame.timing.cohorts)
      throw InputError("⟦--final⟧ and ⟦--cohort⟧ are two different tests", "Choose one.");
    if (std::ranges::count(panel.attributes, dataset.outcome_name, &Attribute::name) > 0) {
      throw InputError(
          fmt::format("⟦--{}⟧ names {}, which is the outcome",
                      options.scan.empty() ? "given" : "scan", in_quotes(dataset.outcome_name)),
          "Name only columns that were known when the forecasts were made.");
    }
  }
}

/// Gives the checkpoints and any change the times of their steps.
void add_times(const Panel& panel, const Figures& figures, Findings& findings) {
  const Record events = panel.events(figures.record().kind);
  const std::span<const RowIndex> rows = figures.placement().rows;
  const auto place = [&](auto& moment, std::size_t row) {
    const std::size_t step = events.step_of(rows.empty() ? row : rows[row]);
    moment.step = step + 1;
    moment.time = time_of(panel, step);
    if (!panel.frame.days.empty()) moment.day = panel.frame.days[step];
  };
  if (findings.stability && findings.stability->change)
    place(*findings.stability->change, findings.stability->change->rows_before);
  if (!findings.curves) return;
  for (Checkpoint& point : findings.curves->evidence) place(point, point.rows - 1);
}

/// It needs the thresholds, which need everyone, so the records are opened a second time. Groups go
/// without, since they must give the same result when they are audited apart.
void pin_all_crossings(const Dataset& dataset, const AuditOptions& options,
                       const Progress& progress, AuditResult& result) {
  const auto has_crossing = [](const ForecasterResult& one) {
    const Boxed<Findings>& found = one.findings;
    return !one.group && found && found->curves->evidence.size() > 1 &&
           (found->curves->knowledge_crossed || found->curves->calibration_crossed);
  };
  const std::size_t count = std::ranges::count_if(result.forecasters, has_crossing);
  if (count == 0) return;
  const std::vector<Entry> entries = entries_of(dataset, options.last);
  const EntryJob pin = [&](std::size_t entry, Figures& figures, ForecasterResult& /*again*/) {
    if (!has_crossing(result.forecasters[entry])) return;
    Findings& findings = *result.forecasters[entry].findings;
    pin_crossings(figures, findings.claims, count, *findings.curves);
    add_times(*entries[entry].panel, figures, findings);
  };
  std::ignore = score_entries(dataset, progress, pin, options);
}

}  // namespace

void validate(const AuditOptions& options) {
  require_level(options.level);
  if (options.last == 0U)
    throw InputError("⟦--last⟧ is 0, which leaves nothing to judge",
                     "Give a number of steps, from 1.");
  if (options.scan.empty() && std::ranges::count(options.require, "subgroups") > 0) {
    throw InputError("⟦--require subgroups⟧ has no columns to look in",
                     "Name them: ⟦--scan COL,COL⟧.");
  }
  std::vector<std::string> names;
  for (const CheckInfo& check : check_table()) {
    if (check.make != nullptr || !options.rule.empty()) names.emplace_back(check.name);
  }
  if (!options.rule.empty() && !options.own_check) const RuleCheck checked(options.rule);
  for (const std::string& required : options.require) {
    if (std::ranges::find(names, required) != names.end()) continue;
    if (find_check(required) != nullptr) {
      throw InputError("⟦--require rule⟧ has no rule to go by", "Give one: ⟦--rule ece < 0.05⟧.");
    }
    throw InputError(
        fmt::format("⟦--require⟧ names {}, which an audit does not run", in_quotes(required)),
        fmt::format("Its checks are {}. For a limit on a figure, pass ⟦--rule ece < 0.05⟧ "
                    "⟦--require rule⟧.",
                    join(names, ", ")));
  }
}

AuditResult examine_dataset(const Dataset& dataset, const AuditOptions& asked,
                            const Progress& progress) {
  validate(asked);
  require_suitable(dataset, asked);
  const std::vector<Entry> entries = entries_of(dataset, asked.last);
  AuditOptions options = asked;
  options.is_for_table = asked.is_for_table && entries.size() > kMostInDetail;
  const std::vector<std::size_t> runners =
      options.is_for_table ? std::vector<std::size_t>() : decoy_runners(entries, dataset.kind);
  std::map<std::size_t, DecoyRun> shared;  // By runner. Its keys are fixed before threads start.
  for (std::size_t entry = 0; entry < runners.size(); ++entry) {
    if (runners[entry] != entry) shared.try_emplace(runners[entry]);
  }
  const EntryJob judge = [&](std::size_t entry, Figures& figures, ForecasterResult& forecaster) {
    // Groups may be audited apart, so their number must change nothing: it is taken to be large.
    constexpr std::size_t kGroupsAssumed = 100;
    const Panel& panel = *entries[entry].panel;
    const std::size_t crowding = panel.forecasters.size() * (panel.group ? kGroupsAssumed : 1);
    Examination examination =
        examine(figures, options, !runners.empty() && runners[entry] == entry, crowding);
    forecaster.findings = std::move(examination.findings);
    add_times(panel, figures, *forecaster.findings);
    if (!entries[entry].column->odds.empty())
      forecaster.findings->market = market_of(entries[entry], figures.record());
    if (!examination.decoys) return;
    attach(*examination.decoys, *forecaster.findings);
    if (shared.contains(entry)) shared.at(entry) = std::move(*examination.decoys);
  };
  const bool withheld = dataset.diagnostics.has(Severity::kWithholds);
  AuditResult result{score_entries(dataset, progress, withheld ? EntryJob() : judge, options),
                     options.level,
                     options.seed,
                     {}};
  result.is_for_table = options.is_for_table;
  if (std::ranges::count(options.require, "stable") > 0)
    warn_of_silence(entries, dataset.kind, result.diagnostics);
  if (dataset.panels.size() == 1 && !entries.empty() && entries.front().first_row > 0) {
    const Panel& panel = dataset.panels.front();
    result.overview.first_time_judged =
        time_of(panel, panel.events(dataset.kind).step_of(entries.front().first_row));
  }
  for (std::size_t entry = 0; entry < runners.size(); ++entry) {
    auto& findings = result.forecasters[entry].findings;
    if (findings && runners[entry] != entry) attach(shared.at(runners[entry]), *findings);
  }
  return result;
}

void conclude(AuditResult& result, const AuditOptions& options) {
  warn_of_inversions(result);
  decide_together(result.forecasters, options.level);
  allow_for_censoring(result);
  for (ForecasterResult& forecaster : result.forecasters) {
    if (!forecaster.findings) continue;
    forecaster.findings->hindrance = hindrance_of(forecaster);
    kind_of(result.overview.kind).look_ahead(forecaster);
  }
  warn_of_dependence(result);
  note_limits_of_scans(result);
  result.required = options.require;
  result.last = options.last;
  list_unmet(result, options.require);
}

AuditResult audit_dataset(const Dataset& dataset, const AuditOptions& options,
                          const Progress& progress) {
  AuditResult result = examine_dataset(dataset, options, progress);
  conclude(result, options);
  if (options.curves) pin_all_crossings(dataset, options, progress, result);
  return result;
}

}  // namespace forecheck
