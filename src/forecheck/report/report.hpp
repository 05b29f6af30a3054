#pragma once

#include <concepts>
#include <string>
#include <vector>

#include "forecheck/core/caller.hpp"
#include "forecheck/core/catalog_entry.hpp"
#include "forecheck/document/diagnostics.hpp"
#include "forecheck/document/document.hpp"
#include "forecheck/document/keys.hpp"
#include "forecheck/report/render/render.hpp"

// Each kind of result has one document, for people, and one description of its keys, for programs.

namespace forecheck {

struct AttackResult;
struct AuditResult;
struct BacktestResult;
struct ChallengeResult;
struct CompareResult;
struct PlanResult;
struct ReplayResult;
struct Reproduction;
struct ScoreResult;
struct SimulationResult;

namespace report {

[[nodiscard]] Document document_of(const AttackResult& result);
[[nodiscard]] Document document_of(const AuditResult& result);
[[nodiscard]] Document document_of(const BacktestResult& result);
[[nodiscard]] Document document_of(const ChallengeResult& result);
[[nodiscard]] Document document_of(const CompareResult& result);
[[nodiscard]] Document document_of(const PlanResult& result);
[[nodiscard]] Document document_of(const ReplayResult& result);
[[nodiscard]] Document document_of(const Reproduction& result);
[[nodiscard]] Document document_of(const ScoreResult& result);
[[nodiscard]] Document document_of(const SimulationResult& result);
[[nodiscard]] Document document_of(const std::vector<CatalogSection>& catalog);

void describe(Keys& keys, const AttackResult& result);
void describe(Keys& keys, const AuditResult& result);
void describe(Keys& keys, const CompareResult& result);
void describe(Keys& keys, const ScoreResult& result);
void describe(Keys& keys, const BacktestResult& result);
void describe(Keys& keys, const ChallengeResult& result);
void describe(Keys& keys, const PlanResult& result);
void describe(Keys& keys, const ReplayResult& result);
void describe(Keys& keys, const Reproduction& result);
void describe(Keys& keys, const SimulationResult& result);
void describe(Keys& keys, const std::vector<CatalogSection>& catalog);

}  // namespace report

/// Exactly one of those types: nlohmann, which also calls functions named to_json, converts to any.
template <class Result>
concept Reportable =
    requires { static_cast<report::Document (*)(const Result&)>(report::document_of); };

/// For a terminal, with the answer first. Warnings are left out: they belong on standard error.
[[nodiscard]] std::string to_text(const Reportable auto& result, Caller caller = {},
                                  bool in_colour = false) {
  return report::render_text(report::document_of(result), caller, in_colour);
}

/// One page of under 2 MB that needs no other file. The reliability curves and the charts over
/// time are there if the job was asked for its `curves`.
[[nodiscard]] std::string to_html(const Reportable auto& result, const Provenance& provenance = {},
                                  Caller caller = {}) {
  return report::render_html(report::document_of(result), provenance, caller);
}

/// That page's charts, for Python to draw.
[[nodiscard]] std::string to_charts_json(const Reportable auto& result, Caller caller = {}) {
  return report::render_charts(report::document_of(result), caller);
}

/// In the pieces of write_json(). An undefined figure or a withheld verdict is null.
void stream_json(const Reportable auto& result, Caller caller, const TextSink& sink) {
  report::write_json([&](report::Keys& keys) { report::describe(keys, result); }, caller, sink);
}

[[nodiscard]] std::string to_json(const Reportable auto& result, Caller caller = {}) {
  std::string json;
  stream_json(result, caller, [&json](std::string_view piece) { json += piece; });
  return json;
}

/// The cheater's forecasts and the outcomes. With two outcomes, audit reads it with no flags.
[[nodiscard]] std::string to_csv(const ReplayResult& result);
/// The cells and the totals, for a spreadsheet.
[[nodiscard]] std::string to_csv(const BacktestResult& result);

}  // namespace forecheck
