#pragma once

#include <string>
#include <vector>

#include "forecheck/audit/result.hpp"

// What an audit says, in words and without layout. Users' text in them is already printable.

namespace forecheck {

/// What was read, and which label is the event.
[[nodiscard]] std::string overview_sentence(const Overview& overview);

/// The forecaster's name and any group.
[[nodiscard]] std::string title_of(const ForecasterResult& forecaster);

/// The verdict in a few words.
[[nodiscard]] std::string verdict_words(const Claims& claims);

/// For example: "evidence 368 to 1; 20 needed".
[[nodiscard]] std::string evidence_words(const Evidence& evidence);

[[nodiscard]] std::string more_rows_sentence(std::uint64_t rows);

/// Lists the verdicts that would change if rows sharing a time were independent.
[[nodiscard]] std::string if_independent_sentence(const std::vector<std::string>& changes,
                                                  std::optional<double> design_effect);

/// Whether it knows something, whether it is miscalibrated, and what either rests on. The
/// forecaster must have findings.
[[nodiscard]] std::vector<std::string> finding_sentences(const ForecasterResult& forecaster,
                                                         const AuditResult& result);

/// Why a figure is infinite or undefined, if one is.
[[nodiscard]] std::vector<std::string> score_caveats(const ForecasterResult& forecaster);

}  // namespace forecheck
