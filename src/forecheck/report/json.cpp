#include "forecheck/report/json.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/json_values.hpp"

namespace forecheck {
namespace {

/// Keeps an object's keys, at every depth, for scripts to find, and makes each value null.
void blank(Json& object) {
  for (Json& value : object) {
    if (value.is_object()) {
      blank(value);
    } else {
      value = nullptr;
    }
  }
}

const std::string& event_label(const Overview& overview, std::size_t event) {
  return overview.labels[overview.kind.is_one_event() ? 1 : event];
}

Json scores_json(const std::optional<Scores>& scores) {
  Json json;
  for (const FigureInfo& score : score_table())
    json[std::string(score.name)] = scores ? number((*scores)[score]) : Json();
  return json;
}

Json events_json(const Scores& scores, const Overview& overview) {
  Json events = Json::array();
  for (const Corp& event : scores.events) {
    Json json;
    json["label"] = event_label(overview, events.size());
    json["frequency"] = event.base_rate;
    json["mean_forecast"] = event.mean_forecast;
    json["auc"] = number(event.auc);
    json["mcb"] = event.mcb;
    json["dsc"] = event.dsc;
    json["unc"] = event.unc;
    events.push_back(std::move(json));
  }
  return events;
}

Json forecaster_json(const ForecasterResult& forecaster, const Overview& overview) {
  Json json;
  json["name"] = forecaster.name;
  json["group"] = or_null(forecaster.group);
  json["rows"] = forecaster.rows;
  json["dropped"] = forecaster.dropped;
  json["scores"] = scores_json(forecaster.scores);
  json["events"] = forecaster.scores ? events_json(*forecaster.scores, overview) : Json::array();
  Json& impossible = json["impossible"];
  impossible["count"] = forecaster.scores ? forecaster.scores->impossible : 0;
  impossible["file"] =
      forecaster.first_impossible ? Json(forecaster.first_impossible->file) : Json();
  impossible["first_row"] =
      forecaster.first_impossible ? Json(forecaster.first_impossible->row) : Json();
  return json;
}

Json evidence_json(const Evidence& evidence, const char* decision) {
  Json json;
  json[decision] = evidence.suffices();
  json["log_e"] = number(evidence.log_e);
  json["log_e_needed"] = evidence.log_needed;
  return json;
}

Json claims_json(const Claims& claims) {
  Json json;
  json["knowledge"] = evidence_json(claims.knowledge, "shown");
  json["knowledge"]["beats_base_rate"] = evidence_json(claims.beats_base_rate, "shown");
  json["calibration"] = evidence_json(claims.miscalibration, "rejected");
  return json;
}

Json check_json(const CheckResult& check) {
  Json json;
  json["name"] = check.info->name;
  json["passed"] = or_null(check.passed());
  json["statistic"] = number(check.verdict.statistic);
  json["threshold"] = check.verdict.statistic ? number(check.verdict.threshold) : Json();
  json["p_value"] = check.verdict.rough ? Json() : number(check.verdict.p_value);
  json["vacuous"] = check.verdict.vacuous;
  json["passed_without_knowledge"] = check.passed_without_knowledge;
  return json;
}

Json distance_json(const Findings& findings) {
  Json json;
  if (!findings.distance) return json;
  json["lower"] = findings.distance->rms.lower;
  json["upper"] = findings.distance->rms.upper;
  json["segments"] = findings.segments;
  json["dropped_segments"] = findings.short_segments;
  json["anytime_valid"] = findings.distance->anytime_valid && findings.timing.ordered;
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
    for (const BandPoint& point : curves.bands[event]) {
      target["band"].push_back({{"forecast", point.forecast},
                                {"lower", point.lower},
                                {"upper", point.upper},
                                {"rows", std::llround(point.rows)}});
    }
  }
  for (const Checkpoint& point : curves.evidence) {
    json["evidence"].push_back({{"rows", point.rows},
                                {"knowledge_log_e", number(point.knowledge_log_e)},
                                {"calibration_log_e", number(point.calibration_log_e)}});
  }
}

Json findings_json(const Findings& findings) {
  constexpr std::array<std::string_view, 5> kTerms = {"bias", "bias", "confidence", "confidence",
                                                      "local"};
  Json json = claims_json(findings.claims);
  json["knowledge"]["rows"] = findings.contested_rows;
  json["knowledge"]["more_rows"] = or_null(findings.more_rows);
  json["knowledge"]["toned_down"] = findings.toned_down;
  json["calibration"]["largest_term"] =
      kTerms[static_cast<std::size_t>(findings.calibration.evidence.largest_term)];
  json["calibration"]["ece"] = findings.ece;
  json["distance"] = distance_json(findings);
  Json& timing = json["timing"];
  timing["ordered"] = findings.timing.ordered;
  timing["steps"] = findings.steps;
  timing["lead"] = findings.timing.lead;
  timing["cautious"] = findings.cautious;
  timing["design_effect"] = number(findings.design_effect);
  json["if_independent"] = findings.if_independent ? claims_json(*findings.if_independent) : Json();
  json["decoy_rows"] = findings.decoy_rows;
  return json;
}

void add_findings(const ForecasterResult& forecaster, bool with_curves, Json& json) {
  Json findings = findings_json(forecaster.findings ? *forecaster.findings : Findings());
  if (!forecaster.findings) blank(findings);
  json.update(findings);
  json["checks"] = Json::array();
  if (!forecaster.findings) return;
  for (const CheckResult& check : forecaster.findings->checks)
    json["checks"].push_back(check_json(check));
  if (with_curves && forecaster.findings->curves)
    add_curves(*forecaster.findings->curves, *forecaster.scores, json);
}

Json result_json(const ScoreResult& result) {
  Json json = report_json(result.diagnostics);
  json["notes"] = notes_in(result.diagnostics);
  json["outcome"]["column"] = result.overview.outcome_name;
  json["outcome"]["labels"] = result.overview.labels;
  json["outcome"]["counts"] = result.overview.label_counts;
  json["baseline"] = or_null(result.overview.baseline);
  json["forecasters"] = Json::array();
  for (const ForecasterResult& forecaster : result.forecasters) {
    json["forecasters"].push_back(forecaster_json(forecaster, result.overview));
  }
  return json;
}

}  // namespace

std::string to_json(const ScoreResult& result) { return dump(result_json(result)); }

std::string to_json(const AuditResult& result, bool with_curves) {
  Json json = result_json(result);
  for (std::size_t i = 0; i < result.forecasters.size(); ++i) {
    add_findings(result.forecasters[i], with_curves, json["forecasters"][i]);
  }
  json["level"] = result.level;
  json["seed"] = result.seed;
  json["verdicts_withheld"] = or_null(withheld_in(result.diagnostics));
  json["unmet"] = result.unmet;
  return dump(json);
}

}  // namespace forecheck
