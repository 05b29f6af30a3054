
#include "forecheck/checks/findings.hpp"
#include "forecheck/checks/kind_words.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

void describe_forecaster(Keys& keys, const ForecasterResult& forecaster, const Overview& overview) {
  keys.about("The group is the value of `--by`.")
      .add("name", forecaster.name)
      .add("group", forecaster.group);
  keys.about("Rows that were scored, and those with no forecast or no outcome.")
      .add("rows", forecaster.rows)
      .add("dropped", forecaster.dropped);
  keys.about("`forecheck list figures` defines them.").object("scores", "Scores", [&] {
    for (const ForecastKind* kind : all_kinds()) {
      // Every forecaster has the first kind's keys.
      if (!keys.wants(kind == all_kinds().front() || kind->holds(overview.kind))) continue;
      for (const FigureInfo& score : kind->info().scores)
        keys.add(score.name, forecaster.score(score.name));
    }
  });
  for (const ForecastKind* kind : all_kinds())
    kind->words().add_score_keys(keys, forecaster, overview);
}

void add_evidence(Keys& keys, const char* decision, const Evidence& evidence) {
  keys.about("The verdict, its evidence as ln E, and what that needed.")
      .add(decision, evidence.suffices())
      .add("log_e", evidence.log_e)
      .add("log_e_needed", evidence.log_needed);
}

void describe_claim(Keys& keys, const Evidence& evidence) {
  add_evidence(keys, "shown", evidence);
  keys.about("With `--final`.")
      .add("p_value", evidence.p_value)
      .add("p_needed", when(evidence.p_value.has_value(), evidence.p_needed));
}

void describe_knowledge(Keys& keys, const Findings& findings) {
  describe_claim(keys, findings.claims.knowledge);
  keys.about("Whether it has skill at all.").object("beats_base_rate", "Claim", [&] {
    describe_claim(keys, findings.claims.beats_base_rate);
  });
  keys.about("The rows that were tested, and about how many more might show it.")
      .add("rows", findings.contested_rows);
  keys.known(findings.shortfall, [&](const Shortfall& more) {
    keys.add("more_rows", more.rows).add("more_steps", when(more.steps > 0, more.steps));
  });
  keys.about("The form in which it beat the base rate.")
      .add("toned_down", findings.credit == Credit::kTonedDown)
      .add("recalibrated", findings.credit >= Credit::kRecalibrated)
      .add("backwards", findings.credit == Credit::kBackwards);
  const CopyEvidence copy = findings.copy.value_or(CopyEvidence());
  std::vector<std::string_view> seen(copy.seen.size());
  std::ranges::transform(copy.seen, seen.begin(), [](Covariate source) { return name_of(source); });
  keys.known(!seen.empty(), [&] {
    keys.about(
            "The share that the copy reproduced, and the share of what was left open that the rest "
            "explains.")
        .add("copied", copy.copied)
        .add("explains", copy.explains);
    keys.about("What the copy leans on most, and all that it saw.")
        .add("rival", name_of(copy.leans_on));
  });
  keys.add("rivals", seen);
}

void describe_calibration(Keys& keys, const Findings& findings) {
  const Evidence& fault = findings.claims.miscalibration;
  add_evidence(keys, "rejected", fault);
  keys.about("Its grade. `off` is rejected, or off by the usual test, whose p-value this is.")
      .add("proved", fault.proved)
      .add("off", fault.stands_out())
      .add("p_value", fault.p_value)
      .add("in_doubt", findings.calibration_is_in_doubt());
  keys.about("`bias`, `confidence` or `local`. For amounts, a word such as `too_narrow`.")
      .add("largest_term", findings.largest_fault);
  keys.about("There is too little data for a pass to mean anything.")
      .add("vacuous", findings.calibration_is_vacuous);
  keys.about("Events of the category with most evidence against it, or an amount's misses.")
      .add("expected", findings.expected)
      .add("observed", findings.observed);
  keys.about("The second over the first, with its 95% interval by the usual test.")
      .known(findings.ratio, [&](const EventRatio& ratio) {
        keys.add("ratio", ratio.value).known(ratio.interval, [&](Interval ends) {
          keys.add("ratio_lower", ends.lower).add("ratio_upper", ends.upper);
        });
      });
}

void describe_stability(Keys& keys, const Stability& stability, std::size_t rows) {
  add_evidence(keys, "rejected", stability.evidence);
  keys.add("proved", stability.evidence.proved);
  keys.about("If the change can be dated: when, and the rows and events from then on.")
      .known(stability.change, [&](const Change& change) {
        keys.add("since", change.time.empty() ? std::to_string(change.step) : change.time)
            .add("since_step", change.step)
            .add("rows", rows - change.rows_before)
            .add("expected", change.expected)
            .add("observed", change.observed);
      });
}

void describe_market(Keys& keys, const Market& market) {
  const Evidence& better = market.market_better;
  keys.about("Whether the market has the better Brier score.")
      .object("better", "MarketIsBetter", [&] {
        add_evidence(keys, "shown", better);
        keys.add("proved", better.proved)
            .add("ahead", better.stands_out())
            .add("p_value", better.p_value);
      });
  keys.about("What betting on the forecasts would have returned.")
      .add("bets", market.bets)
      .add("flat_profit", market.flat_profit)
      .add("flat_return",
           when(market.bets > 0, market.flat_profit / static_cast<double>(market.bets)))
      .add("kelly_log_growth", market.kelly_log_growth);
}

void add_scan(Keys& keys, const Findings& findings, const Overview& overview) {
  static const std::vector<Subgroup> none;
  keys.about("With `--scan`: the verdict, and each subgroup that fails.");
  keys.object("scan", "Scan", findings.scan, [&](const ScanFindings& found) {
    keys.add("rejected", found.evidence.suffices())
        .add("proved", found.evidence.proved)
        .add("tested", found.scan.tested)
        .add("skipped_pairs", found.scan.skipped_pairs);
  });
  keys.list("subgroups", "Subgroup", findings.scan ? findings.scan->scan.strongest : none,
            [&](const Subgroup& one) {
              keys.about("`event` is null where it is that the top label is right.")
                  .add("column", one.column)
                  .add("description", one.description)
                  .add("event", words_for(overview).scanned_event(one.event, findings, overview))
                  .add("rows", one.rows)
                  .add("expected", one.expected)
                  .add("observed", one.observed)
                  .add("log_e", one.log_e);
            });
}

void describe_check(Keys& keys, const CheckResult& check) {
  const Verdict& verdict = check.verdict;
  keys.about("Where there is a `p_value`, the threshold is for it.")
      .add("name", check.info->name)
      .add("passed", check.passed())
      .add("statistic", verdict.statistic)
      .add("threshold", when(verdict.statistic.has_value(), verdict.threshold))
      .add("p_value", verdict.rough ? std::nullopt : verdict.p_value)
      .add("vacuous", verdict.vacuous);
  keys.about("The decoys that passed it.")
      .add("passed_without_knowledge", check.passed_without_knowledge);
}

void add_curves(Keys& keys, const Curves& curves) {
  keys.about("With `--curves`: the evidence over time.");
  keys.list("evidence", "Checkpoint", curves.evidence, [&](const Checkpoint& point) {
    keys.add("rows", point.rows)
        .add("knowledge_log_e", point.knowledge_log_e)
        .add("calibration_log_e", point.calibration_log_e)
        .add("step", point.step)
        .add("time", when(!point.time.empty(), point.time))
        .add("estimated", point.estimated);
  });
  const auto add_crossing = [&](std::optional<Crossing> crossing) {
    const auto [index, is_exact] = crossing.value_or(Crossing());
    keys.about(
            "With `--curves`: the step at which the evidence first sufficed, and whether every "
            "earlier step was tried.")
        .add("first_crossed", when(crossing.has_value(), item_at(curves.evidence, index).step))
        .add("first_crossed_is_exact", when(crossing.has_value(), is_exact));
  };
  keys.object("knowledge", "Knowledge(Claim)", [&] { add_crossing(curves.knowledge_crossed); });
  keys.object("calibration", "Calibration", [&] { add_crossing(curves.calibration_crossed); });
}

void describe_audited(Keys& keys, const ForecasterResult& forecaster, const AuditResult& result) {
  static const Findings blank;
  const Findings& findings = forecaster.findings ? *forecaster.findings : blank;
  describe_forecaster(keys, forecaster, result.overview);
  keys.known(forecaster.findings.has_value(), [&] {
    keys.about("The three verdicts.").object("knowledge", "Knowledge(Claim)", [&] {
      describe_knowledge(keys, findings);
    });
    keys.object("calibration", "Calibration", [&] { describe_calibration(keys, findings); });
    keys.object("stable", "Stable", [&] {
      keys.known(findings.stability,
                 [&](const Stability& own) { describe_stability(keys, own, forecaster.rows); });
    });
    keys.about("How the rows depend on each other.").object("timing", "Timing", [&] {
      keys.about("`lead` is the longest.")
          .add("ordered", findings.timing.ordered)
          .add("steps", findings.steps)
          .add("rounds", findings.rounds.rounds)
          .add("lead", findings.longest_lead)
          .add("cautious", findings.cautious)
          .add("design_effect", findings.design_effect);
    });
    keys.about("How many rows the decoys forecast.").add("decoy_rows", findings.decoy_rows);
  });
  keys.about("With `--baseline-odds`.")
      .object("market", "Market", findings.market,
              [&](const Market& market) { describe_market(keys, market); });
  add_scan(keys, findings, result.overview);
  keys.about("Each check that it took.")
      .list("checks", "CheckVerdict", findings.checks,
            [&](const CheckResult& check) { describe_check(keys, check); });
  const bool with_curves = result.shows_curves && findings.curves;
  if (keys.wants(with_curves)) add_curves(keys, findings.curves.value_or(Curves()));
  for (const ForecastKind* kind : all_kinds())
    kind->words().add_finding_keys(keys, forecaster, result.overview, with_curves);
}

void add_overview(Keys& keys, const ScoreResult& result) {
  const Overview& overview = result.overview;
  add_messages(keys, result.diagnostics);
  add_notes(keys, notes_in(result.diagnostics, keys.caller()));
  keys.about("What was forecast, and the baseline's name.").object("outcome", "Outcomes", [&] {
    keys.about("Of two labels, the second is the event.")
        .add("column", overview.outcome_name)
        .add("labels", overview.labels)
        .add("counts", overview.label_counts);
  });
  keys.add("baseline", overview.baseline).about("One for each forecaster in each group.");
}

}  // namespace

void describe(Keys& keys, const ScoreResult& result) {
  add_overview(keys, result);
  keys.long_list("forecasters", "ScoredForecaster", result.forecasters.size(),
                 [&](Keys& one, std::size_t i) {
                   describe_forecaster(one, item_at(result.forecasters, i), result.overview);
                 });
}

void describe(Keys& keys, const AuditResult& result) {
  add_overview(keys, result);
  keys.long_list("forecasters", "AuditedForecaster(ScoredForecaster)", result.forecasters.size(),
                 [&](Keys& one, std::size_t i) {
                   describe_audited(one, item_at(result.forecasters, i), result);
                 });
  keys.about("As given.")
      .add("level", result.level)
      .add("seed", result.seed)
      .add("last", result.last);
  add_withheld(keys, result.diagnostics);
  add_unmet(keys, result.unmet);
  const bool is_judged = std::ranges::any_of(
      result.forecasters, [](const auto& one) { return one.findings.has_value(); });
  Sentences assumptions = is_judged ? assumption_sentences(result) : Sentences();
  if (is_judged) assumptions.insert(assumptions.begin(), assumed_sentence(result));
  add_assumptions(keys, assumptions);
}

}  // namespace forecheck::report
