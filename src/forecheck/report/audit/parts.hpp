#pragma once

#include <string>
#include <vector>

#include "forecheck/audit/result.hpp"
#include "forecheck/report/document/document.hpp"

// The sentences, tables and charts that an audit's document is made of.

namespace forecheck::report {

/// What was read, and which label is the event.
[[nodiscard]] std::string overview_sentence(const Overview& overview);

/// The forecaster's name and any group.
[[nodiscard]] std::string title_of(const ForecasterResult& forecaster);

[[nodiscard]] bool knows(const ForecasterResult& forecaster);

/// The verdict in a few words.
[[nodiscard]] std::string verdict_words(const Claims& claims);

/// For example: "evidence 368 to 1; 20 needed".
[[nodiscard]] std::string evidence_words(const Evidence& evidence);

/// For example: "30 more weeks".
[[nodiscard]] std::string shortfall_words(const Shortfall& shortfall);
[[nodiscard]] std::string shortfall_sentence(const Shortfall& shortfall);

inline constexpr const char* kFinalChoice =
    "⟦--final⟧, if the record is complete and its steps are only weakly dependent";

/// For example: "the base rate, the recent past and the season".
[[nodiscard]] std::string rivals_words(const std::vector<Rival>& rivals, const Overview& overview);

/// The forecaster must have findings.
[[nodiscard]] std::vector<std::string> knowledge_sentences(const ForecasterResult& forecaster,
                                                           const AuditResult& result);

/// The classical tests that reject calibration, where the bets do not.
[[nodiscard]] std::vector<std::string> dissenting_tests(const Findings& findings);

/// Lists the verdicts that would change if rows sharing a time were independent.
[[nodiscard]] std::string if_independent_sentence(const std::vector<std::string>& changes,
                                                  std::optional<double> design_effect);

/// Whether it knows something, whether it is miscalibrated, and what either rests on. The
/// forecaster must have findings.
[[nodiscard]] std::vector<std::string> finding_sentences(const ForecasterResult& forecaster,
                                                         const AuditResult& result);

/// Why a figure is infinite or undefined, if one is.
[[nodiscard]] std::vector<std::string> score_caveats(const ForecasterResult& forecaster);

/// What every verdict assumes, in brief. Some forecaster must have findings.
[[nodiscard]] std::string assumed_sentence(const AuditResult& result);

/// How to read an audit's verdicts, and what they rest on. Some forecaster must have findings.
[[nodiscard]] std::vector<std::string> assumption_sentences(const AuditResult& result);

using Forecasters = std::vector<const ForecasterResult*>;

/// Each has a row for each of `shown`. Which columns it has depends on the whole result.
[[nodiscard]] Table table_of_scores(const ScoreResult& result, const Forecasters& shown);
[[nodiscard]] Table table_of_verdicts(const ScoreResult& result, const Forecasters& shown);

/// What those tables would have shown of a lone forecaster, which must have findings.
[[nodiscard]] std::string lone_scores(const ScoreResult& result);

/// The evidence of knowledge and of miscalibration against their thresholds: over time, if the
/// rows have an order. Each forecaster must have findings.
void add_evidence(const Forecasters& forecasters, Document& document);

/// Each forecaster must have curves.
void add_reliability(const Forecasters& forecasters, const Overview& overview, Document& document);

/// Discrimination against miscalibration. Each forecaster must have scores.
void add_decomposition(const Forecasters& forecasters, Document& document);

/// Each check's result beside the decoys that also passed it. Each forecaster must have findings.
void add_checks(const Forecasters& forecasters, const AuditResult& result, Section& section);

}  // namespace forecheck::report
