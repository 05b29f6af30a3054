#include <array>
#include <cmath>

#include "forecheck/audit/result.hpp"
#include "forecheck/report/amounts/json.hpp"
#include "forecheck/report/amounts/parts.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Json forecaster_json(const ForecasterResult& forecaster, const Overview& overview) {
  const std::optional<Scores>& scores = forecaster.scores;
  Json json = {{"name", forecaster.name},
               {"group", forecaster.group},
               {"rows", forecaster.rows},
               {"dropped", forecaster.dropped}};
  for (const FigureInfo& score : score_table()) {
    if (score.compute == nullptr && !overview.kind.is_amount()) continue;
    json["scores"][std::string(score.name)] = scores ? (*scores)[score] : std::nullopt;
  }
  std::size_t label = overview.kind.is_one_event() ? 1 : 0;
  const auto event_json = [&](const Corp& event) -> Json {
    return {{"label", overview.labels[label++]},
            {"frequency", event.base_rate},
            {"mean_forecast", event.mean_forecast},
            {"auc", event.auc},
            {"mcb", event.mcb},
            {"dsc", event.dsc},
            {"unc", event.unc}};
  };
  json["events"] = scores ? each(scores->events, event_json) : Json::array();
  const std::optional<Location>& first = forecaster.first_impossible;
  json["impossible"] = {{"count", scores ? scores->impossible : 0},
                        {"file", first ? Json(first->file) : Json()},
                        {"first_row", first ? Json(first->row) : Json()}};
  if (overview.kind.is_amount()) add_amount_scores(forecaster, json);
  return json;
}

Json claims_json(const Claims& claims) {
  const auto of = [](const Evidence& evidence, const char* decision) -> Json {
    return {{decision, evidence.suffices()},
            {"log_e", evidence.log_e},
            {"log_e_needed", evidence.log_needed}};
  };
  const Evidence& fault = claims.miscalibration;
  Json json = {{"knowledge", {}},
               {"calibration", of(fault, "rejected") + Json{{"proved", fault.proved},
                                                            {"off", fault.stands_out()},
                                                            {"p_value", fault.p_value}}}};
  const auto with_p_value = [&](const Evidence& evidence) {
    return of(evidence, "shown") +
           Json{{"p_value", evidence.p_value},
                {"p_needed", when(evidence.p_value.has_value(), evidence.p_needed)}};
  };
  json["knowledge"] = with_p_value(claims.knowledge);
  json["knowledge"]["beats_base_rate"] = with_p_value(claims.beats_base_rate);
  return json;
}

Json check_json(const CheckResult& check) {
  const Verdict& verdict = check.verdict;
  return {{"name", check.info->name},
          {"passed", check.passed()},
          {"statistic", verdict.statistic},
          {"threshold", when(verdict.statistic.has_value(), verdict.threshold)},
          {"p_value", when(!verdict.rough, verdict.p_value)},
          {"vacuous", verdict.vacuous},
          {"passed_without_knowledge", check.passed_without_knowledge}};
}

Json stability_json(const Findings& findings, std::size_t rows) {
  const Stability stability = findings.stability.value_or(Stability());
  const Change change = stability.change.value_or(Change());
  const bool is_dated = stability.change.has_value();
  Json json = {
      {"rejected", stability.evidence.suffices()},
      {"proved", stability.evidence.proved},
      {"log_e", stability.evidence.log_e},
      {"log_e_needed", stability.evidence.log_needed},
      {"since", when(is_dated, change.time.empty() ? std::to_string(change.step) : change.time)},
      {"since_step", when(is_dated, change.step)},
      {"rows", when(is_dated, rows - change.rows_before)},
      {"expected", when(is_dated, change.expected)},
      {"observed", when(is_dated, change.observed)}};
  return findings.stability ? json : blanked(std::move(json));
}

void add_scan(const Findings& findings, const Overview& overview, Json& json) {
  const ScanFindings& found = *findings.scan;
  const bool by_class = overview.kind.classes <= kMostClassesScanned;
  json["scan"] = {{"rejected", found.evidence.suffices()},
                  {"proved", found.evidence.proved},
                  {"tested", found.scan.tested},
                  {"skipped_pairs", found.scan.skipped_pairs}};
  json["subgroups"] = each(found.scan.strongest, [&](const Subgroup& one) -> Json {
    const std::size_t label = overview.kind.is_one_event() ? 1 : one.event;
    return {{"column", one.column},
            {"description", one.description},
            {"event", findings.of_amounts ? Json(hit_words(findings.of_amounts->watched[one.event]))
                                          : when(by_class, overview.labels[label])},
            {"rows", one.rows},
            {"expected", one.expected},
            {"observed", one.observed},
            {"log_e", one.log_e}};
  });
}

Json market_json(const Market& market) {
  const Evidence& better = market.market_better;
  return {
      {"better",
       {{"shown", better.suffices()},
        {"proved", better.proved},
        {"ahead", better.stands_out()},
        {"p_value", better.p_value},
        {"log_e", better.log_e},
        {"log_e_needed", better.log_needed}}},
      {"bets", market.bets},
      {"flat_profit", market.flat_profit},
      {"flat_return", when(market.bets > 0, market.flat_profit / static_cast<double>(market.bets))},
      {"kelly_log_growth", market.kelly_log_growth}};
}

Json findings_json(const Findings& findings, const Corp& event = {}, double rows = 0) {
  constexpr std::array kTerms = {"bias", "bias", "confidence", "confidence", "local", "confidence"};
  const auto term = static_cast<std::size_t>(findings.calibration.evidence.largest_term);
  const std::optional<Shortfall>& shortfall = findings.shortfall;
  const std::optional<CalibrationLine>& line = findings.calibration_line;
  const CopyEvidence copy = findings.copy.value_or(CopyEvidence());
  const bool is_copied = !copy.seen.empty();
  Json json = claims_json(findings.claims);
  json["knowledge"].update(
      {{"rows", findings.contested_rows},
       {"more_rows", shortfall ? Json(shortfall->rows) : Json()},
       {"more_steps", shortfall && shortfall->steps > 0 ? Json(shortfall->steps) : Json()},
       {"toned_down", findings.credit == Credit::kTonedDown},
       {"recalibrated", findings.credit >= Credit::kRecalibrated},
       {"backwards", findings.credit == Credit::kBackwards},
       {"copied", when(is_copied, copy.copied)},
       {"explains", when(is_copied, copy.explains)},
       {"rival", when(is_copied, name_of(copy.leans_on))},
       {"rivals", each(copy.seen, [](Covariate source) { return name_of(source); })}});
  json["calibration"].update({{"largest_term", kTerms.at(term)},
                              {"ece", findings.ece},
                              {"top_label_ece", findings.top_label_ece},
                              {"in_doubt", findings.calibration_is_in_doubt()},
                              {"vacuous", findings.calibration_is_vacuous},
                              {"expected", event.mean_forecast * rows},
                              {"observed", std::llround(event.base_rate * rows)},
                              {"slope", line ? Json(line->slope) : Json()},
                              {"intercept", line ? Json(line->intercept) : Json()}});
  json["stable"] = stability_json(findings, static_cast<std::size_t>(rows));
  json["market"] = findings.market ? market_json(*findings.market) : Json();
  json["distance"] = nullptr;
  if (const std::optional<Distance>& distance = findings.distance) {
    json["distance"] = {{"lower", distance->rms.lower},
                        {"upper", distance->rms.upper},
                        {"segments", findings.segments},
                        {"dropped_segments", findings.short_segments},
                        {"anytime_valid", distance->anytime_valid && findings.timing.ordered}};
  }
  json["timing"] = {
      {"ordered", findings.timing.ordered}, {"steps", findings.steps},
      {"rounds", findings.rounds.rounds},   {"lead", findings.longest_lead},
      {"cautious", findings.cautious},      {"design_effect", findings.design_effect}};
  json["decoy_rows"] = findings.decoy_rows;
  return json;
}

void add_curves(const Curves& curves, const Scores& scores, Json& json) {
  for (std::size_t event = 0; event < scores.events.size(); ++event) {
    Json& target = json["events"][event];
    for (const IsotonicBlock& block : scores.events[event].curve) {
      target["reliability"].push_back({{"from", block.lowest},
                                       {"to", block.highest},
                                       {"frequency", block.frequency()},
                                       {"rows", std::llround(block.rows)}});
    }
    target["band"] = Json::array();
    if (event >= curves.bands.size()) continue;
    for (const BandPoint& point : curves.bands[event]) {
      target["band"].push_back({{"forecast", point.forecast},
                                {"lower", point.lower},
                                {"upper", point.upper},
                                {"rows", std::llround(point.rows)}});
    }
  }
  for (const Checkpoint& point : curves.evidence) {
    json["evidence"].push_back({{"rows", point.rows},
                                {"knowledge_log_e", point.knowledge_log_e},
                                {"calibration_log_e", point.calibration_log_e},
                                {"step", point.step},
                                {"time", when(!point.time.empty(), point.time)},
                                {"estimated", point.estimated}});
  }
  const auto step_of = [&](std::optional<std::size_t> index) {
    return index ? Json(curves.evidence[*index].step) : Json();
  };
  json["knowledge"]["first_crossed"] = step_of(curves.knowledge_crossed);
  json["calibration"]["first_crossed"] = step_of(curves.calibration_crossed);
}

Json result_json(const ScoreResult& result, Caller caller) {
  const Overview& overview = result.overview;
  const Json outcome = {{"column", overview.outcome_name},
                        {"labels", overview.labels},
                        {"counts", overview.label_counts}};
  return {{"notes", notes_in(result.diagnostics, caller)},
          {"outcome", outcome},
          {"baseline", overview.baseline},
          {"forecasters", Json::array()}};
}

Json audited_json(const ForecasterResult& forecaster, const Overview& overview, bool with_curves) {
  const std::optional<Findings>& findings = forecaster.findings;
  Json one = forecaster_json(forecaster, overview);
  one.update(findings
                 ? findings_json(*findings,
                                 findings->of_amounts
                                     ? Corp()
                                     : forecaster.scores->events[findings->calibration.worst_event],
                                 static_cast<double>(forecaster.rows))
                 : blanked(findings_json({})));
  if (overview.kind.is_amount()) add_amount_findings(forecaster, one);
  one["scan"] = nullptr;
  one["subgroups"] = Json::array();
  if (findings && findings->scan) add_scan(*findings, overview, one);
  one["checks"] = findings ? each(findings->checks, check_json) : Json::array();
  if (with_curves && findings && findings->curves)
    add_curves(*findings->curves, *forecaster.scores, one);
  return one;
}

}  // namespace
}  // namespace forecheck::report

namespace forecheck {

void stream_json(const ScoreResult& result, Caller caller, const TextSink& sink) {
  using namespace report;
  const auto one = [&](std::size_t i) {
    return forecaster_json(result.forecasters[i], result.overview);
  };
  dump(result.diagnostics, caller, result_json(result, caller),
       {"forecasters", result.forecasters.size(), one}, sink);
}

void stream_json(const AuditResult& result, Caller caller, const TextSink& sink, bool with_curves) {
  using namespace report;
  Json json = result_json(result, caller);
  json["level"] = result.level;
  json["seed"] = result.seed;
  json["last"] = result.last;
  json["verdicts_withheld"] = withheld_in(result.diagnostics, caller);
  json["unmet"] = each(result.unmet, [&](const std::string& s) { return spelled(s, caller); });
  const auto one = [&](std::size_t i) {
    return audited_json(result.forecasters[i], result.overview, with_curves);
  };
  dump(result.diagnostics, caller, std::move(json), {"forecasters", result.forecasters.size(), one},
       sink);
}

}  // namespace forecheck
