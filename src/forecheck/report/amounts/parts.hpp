#pragma once

#include <string>
#include <vector>

#include "forecheck/report/audit/parts.hpp"

// What a report says of forecasts of amounts, in place of what it says of probabilities.
namespace forecheck::report {

/// For example: "90%", or "83.3%".
[[nodiscard]] std::string level_words(double share);
/// What a wager is on. For example: "outside its 90% interval".
[[nodiscard]] std::string hit_words(const amount::Wager& wager);
/// For example: "23 quantiles".
[[nodiscard]] std::string form_words(const Form& form);

/// How often the outcome was inside the interval nearest 90%, or beyond a lone quantile, and how
/// often it should have been. For example: "87% of 90%".
[[nodiscard]] std::string coverage_cell(const Scores& scores);
[[nodiscard]] std::string amount_scores_key(const ScoreResult& result);
/// Enough decimals for the forecasters' losses.
[[nodiscard]] int amount_places(const ScoreResult& result);

// The forecaster must have findings.
[[nodiscard]] std::string amount_calibration_sentence(const ForecasterResult& forecaster);
/// Its coverage, any traffic light, and its score.
[[nodiscard]] std::vector<std::string> amount_figure_sentences(const ForecasterResult& forecaster,
                                                               const AuditResult& result);
/// Who the decoys are, and what their passes show.
[[nodiscard]] std::string amount_decoys_sentence(const Forecasters& forecasters);

/// The forecast fans, where there are any, coverage against nominal, and the histograms of ranks.
/// Each forecaster must have scores.
void add_amount_charts(const Forecasters& forecasters, const Overview& overview,
                       Document& document);

}  // namespace forecheck::report
