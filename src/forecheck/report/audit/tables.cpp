#include <fmt/format.h>

#include <algorithm>

#include "forecheck/checks/figure_table.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

bool anyone(const ScoreResult& result, const auto& holds) {
  return std::ranges::any_of(result.forecasters, holds);
}

/// Those that the record's kind has, and that are defined for somebody.
std::vector<const FigureInfo*> scores_to_show(const ScoreResult& result, Prominence least) {
  std::vector<const FigureInfo*> scores;
  for (const FigureInfo& score : kind_of(result.overview.kind).info().scores) {
    if (score.prominence >= least && score.is_tabled(result.overview.kind) &&
        anyone(result, [&](const auto& f) { return f.score(score.name).has_value(); })) {
      scores.push_back(&score);
    }
  }
  return scores;
}

Table names_table(const ScoreResult& result, const Forecasters& shown) {
  Table table;
  table.add("forecaster", shown, [](const auto* f) { return short_name(brief_name(f->name)); });
  if (anyone(result, [](const auto& f) { return f.group.has_value(); })) {
    table.add("group", shown, [](const auto* f) { return short_name(f->group.value_or("")); });
  }
  return table;
}

void add_figures(const ScoreResult& result, const Forecasters& shown, Prominence least,
                 Table& table) {
  table.add_figures("rows", shown, [](const auto* f) { return with_commas(f->rows); });
  if (anyone(result, [](const auto& f) { return f.dropped > 0; })) {
    table.add_figures("unscored", shown, [](const auto* f) { return with_commas(f->dropped); });
  }
  const int finest =
      words_for(result.overview).score_places(result, least == Prominence::kTable ? 4 : 3);
  for (const FigureInfo* score : scores_to_show(result, least)) {
    const int places = score->scales_with_rate ? finest : 3;
    const auto cell = [&](const auto* f) { return decimals(f->score(score->name), places); };
    table.add_figures(std::string(score->heading), shown, cell);
  }
  if (least == Prominence::kTable) words_for(result.overview).add_columns(result, shown, table);
}

Cell fault_cell(const ForecasterResult* forecaster) {
  if (!forecaster->findings) return {"-"};
  const Findings& findings = *forecaster->findings;
  if (is_unstable(findings) && findings.stability->change)
    return {"SINCE " + change_time(*findings.stability->change), Tone::kBad};
  if (findings.claims.miscalibration.suffices()) return {"FOUND", Tone::kBad};
  if (is_unstable(findings)) return {"NOT STABLE", Tone::kBad};
  if (fails_in_subgroups(findings)) return {"IN SUBGROUPS", Tone::kBad};
  if (findings.calibration_is_in_doubt()) return {"IN DOUBT", Tone::kBad};
  if (findings.seems_off()) return {"by the usual test"};
  if (!dissenting_tests(findings).empty()) return {"classical only"};
  return {findings.calibration_is_vacuous ? "too little data" : "none found", Tone::kMuted};
}

void add_knowledge_columns(const ScoreResult& result, const Forecasters& shown, Table& table) {
  table.add("verdict", shown, [&](const ForecasterResult* f) {
    return Cell{f->findings ? verdict_words(*f->findings, result.overview) : "no rows",
                f->knows() ? Tone::kGood : Tone::kMuted};
  });
  const bool is_final = anyone(
      result, [](const auto& f) { return f.findings && f.findings->claims.knowledge.is_final; });
  const auto evidence_cell = [&](const ForecasterResult* f) -> std::string {
    if (!f->findings) return "-";
    const Evidence& evidence = verdict_evidence(f->findings->claims, result.overview);
    return evidence.is_final ? p_value_words(*evidence.p_value) : odds_words(evidence.log_e);
  };
  table.add(is_final ? "one look, approximate" : "evidence", shown, evidence_cell,
            Align::kRightOnPage);
}

}  // namespace

Table table_of_scores(const ScoreResult& result, const Forecasters& shown) {
  Table table = names_table(result, shown);
  add_figures(result, shown, Prominence::kTable, table);
  return table;
}

Table table_of_verdicts(const ScoreResult& result, const Forecasters& shown, Medium medium) {
  Table table = names_table(result, shown);
  const std::ptrdiff_t names = std::ssize(table.columns);
  add_knowledge_columns(result, shown, table);
  table.add("miscalibration", shown, fault_cell);
  // A terminal cannot wrap long names, so they go after the verdicts, which they would otherwise
  // push off the screen.
  constexpr std::size_t kLongestFirst = 24;
  if (medium == Medium::kText &&
      std::ranges::any_of(shown, [](const auto* f) { return title_of(*f).size() > kLongestFirst; }))
    std::ranges::rotate(table.columns, table.columns.begin() + names);
  add_figures(result, shown, Prominence::kSummary, table);
  return table;
}

std::string lone_scores(const ScoreResult& result) {
  const ForecasterResult& forecaster = result.forecasters.front();
  const KindWords& words = words_for(result.overview);
  Sentences figures;
  for (const FigureInfo* score : scores_to_show(result, Prominence::kSentence)) {
    // The main score has a sentence of its own.
    if (score->prominence == Prominence::kSummary && score->better == Better::kLower) continue;
    figures.push_back(
        fmt::format("{} {}", score->phrase.empty() ? score->heading : score->phrase,
                    decimals(forecaster.score(score->name),
                             score->scales_with_rate ? words.score_places(result, 3) : 3)));
  }
  std::ranges::move(words.lone_figures(forecaster), std::back_inserter(figures));
  return fmt::format(
      "On {}{}: {}", count_of(forecaster.rows, "row"),
      forecaster.dropped == 0 ? "" : " (" + with_commas(forecaster.dropped) + " unscored)",
      join(figures, ", "));
}

}  // namespace forecheck::report
