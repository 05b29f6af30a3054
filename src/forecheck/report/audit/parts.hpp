#pragma once

#include <string>
#include <vector>

#include "forecheck/checks/findings.hpp"
#include "forecheck/checks/kind_words.hpp"
#include "forecheck/document/document.hpp"
#include "forecheck/report/grades.hpp"

// The sentences, tables and charts that an audit's document is made of.

namespace forecheck::report {

/// What was read, and which label is the event.
[[nodiscard]] std::string overview_sentence(const Overview& overview);

/// Whether it had the rows and the rounds for that.
[[nodiscard]] inline bool met_its_copy(const Findings& findings) {
  return findings.copy && findings.copy->has_rounds && !findings.copy->seen.empty();
}

/// The verdict in a few words.
[[nodiscard]] std::string verdict_words(const Findings& findings, const Overview& overview);

/// The evidence for that verdict.
[[nodiscard]] const Evidence& verdict_evidence(const Claims& claims, const Overview& overview);

/// "the crowd" or "the market", if that is the baseline. Otherwise empty.
[[nodiscard]] std::string crowd_or_market(const Overview& overview);

[[nodiscard]] bool is_unstable(const Findings& findings);
[[nodiscard]] bool fails_in_subgroups(const Findings& findings);
/// Either of those, or it is miscalibrated.
[[nodiscard]] bool has_fault(const ForecasterResult& forecaster);
[[nodiscard]] std::string change_time(const Change& change);

// These two are empty if there is nothing to say. The forecaster must have findings.
[[nodiscard]] std::string stability_sentence(const ForecasterResult& forecaster,
                                             const Overview& overview);
[[nodiscard]] std::string scan_sentence(const ForecasterResult& forecaster);

/// The forecaster must have findings.
[[nodiscard]] std::vector<std::string> knowledge_sentences(const ForecasterResult& forecaster,
                                                           const AuditResult& result);

/// The classical tests that reject calibration, where ours do not and their assumptions may hold.
[[nodiscard]] std::vector<std::string> dissenting_tests(const Findings& findings);

/// Whether it knows something, whether it is miscalibrated, and what either rests on. The
/// forecaster must have findings.
[[nodiscard]] std::vector<std::string> finding_sentences(const ForecasterResult& forecaster,
                                                         const AuditResult& result);

/// Why a figure is infinite or undefined, if one is.
[[nodiscard]] std::vector<std::string> score_caveats(const ForecasterResult& forecaster);

/// What every verdict assumes, in brief. Some forecaster must have findings.
[[nodiscard]] std::string assumed_sentence(const AuditResult& result);

/// How to read an audit's verdicts, and what they rest on. Some forecaster must have findings.
/// How far ahead the forecasts were taken to be made. It may be empty.
[[nodiscard]] std::string lead_sentence(const AuditResult& result);
[[nodiscard]] std::vector<std::string> assumption_sentences(const AuditResult& result);

[[nodiscard]] Forecasters those(Forecasters among, const auto& holds) {
  std::erase_if(among, [&](const ForecasterResult* one) { return !holds(*one); });
  return among;
}

// In these three, each forecaster must have findings.
[[nodiscard]] std::string audit_headline(const Forecasters& judged, const Overview& overview);
/// Who adds to the crowd or the market. Empty for other baselines, and for one forecaster.
[[nodiscard]] std::string adders_sentence(const Forecasters& judged, const Overview& overview);
/// The table of failing subgroups, if there are any.
void add_subgroups(const Forecasters& forecasters, const AuditResult& result, Document& document);

/// Each has a row for each of `shown`. Which columns it has depends on the whole result.
[[nodiscard]] Table table_of_scores(const ScoreResult& result, const Forecasters& shown);
[[nodiscard]] Table table_of_verdicts(const ScoreResult& result, const Forecasters& shown,
                                      Medium medium);

/// What those tables would have shown of a lone forecaster, which must have findings.
[[nodiscard]] std::string lone_scores(const ScoreResult& result);

/// The evidence of knowledge and of miscalibration against their thresholds: over time, if the
/// rows have an order. Each forecaster must have findings.
void add_evidence(const Forecasters& forecasters, Document& document);

/// The forecasts beside their copies. Each forecaster must have findings.
void add_copies(const Forecasters& forecasters, const Overview& overview, Document& document);

/// Each check's result beside the decoys that also passed it. Each forecaster must have findings.
void add_checks(const Forecasters& forecasters, const AuditResult& result, Section& section);

}  // namespace forecheck::report
