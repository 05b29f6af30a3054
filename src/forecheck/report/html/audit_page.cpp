#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "forecheck/audit/battery.hpp"
#include "forecheck/audit/decoys.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/assumptions.hpp"
#include "forecheck/report/check_tables.hpp"
#include "forecheck/report/diagnostics.hpp"
#include "forecheck/report/html/audit_charts.hpp"
#include "forecheck/report/html/html.hpp"
#include "forecheck/report/sentences.hpp"
#include "forecheck/report/text.hpp"

namespace forecheck {
namespace html {
namespace {

using Indices = std::vector<std::size_t>;

constexpr std::size_t kMostCharted = 12;
constexpr std::size_t kMostListed = 200;

bool knows(const ForecasterResult& forecaster) {
  return forecaster.findings && forecaster.findings->claims.knowledge.suffices();
}

bool is_miscalibrated(const ForecasterResult& forecaster) {
  return forecaster.findings && forecaster.findings->claims.miscalibration.suffices();
}

Forecasters those(const AuditResult& result, const Indices& among, const auto& holds) {
  Forecasters chosen;
  for (const std::size_t i : among) {
    if (holds(result.forecasters[i])) chosen.push_back(&result.forecasters[i]);
  }
  return chosen;
}

/// As given if there is room for all in detail, and otherwise by their evidence of knowledge.
Indices in_page_order(const AuditResult& result) {
  Indices order(result.forecasters.size());
  std::iota(order.begin(), order.end(), 0);
  if (order.size() <= kMostCharted) return order;
  std::ranges::sort(order, {}, [&](std::size_t i) {
    const auto& findings = result.forecasters[i].findings;
    return std::tuple(!findings, findings ? -findings->claims.knowledge.log_e : 0, i);
  });
  return order;
}

Indices first_of(Indices order, std::size_t most) {
  order.resize(std::min(order.size(), most));
  return order;
}

std::string audit_headline(const AuditResult& result, const Indices& order, std::size_t judged) {
  constexpr std::size_t kLongestList = 50;
  const auto names_of = [](const Forecasters& some) -> std::optional<std::string> {
    std::vector<std::string> names;
    for (const ForecasterResult* one : some) names.push_back(short_name(title_of(*one)));
    std::string list = listed(std::move(names));
    if (some.size() > 1 && list.size() > kLongestList) return std::nullopt;
    return list;
  };
  const auto who = [&](const Forecasters& some) {
    return names_of(some).value_or(
        fmt::format("{} of the {} judged", with_commas(some.size()), with_commas(judged)));
  };
  const Forecasters knowing = those(result, order, knows);
  const Forecasters rest =
      those(result, order, [](const auto& f) { return f.findings && !knows(f); });
  const Forecasters faulty = those(result, order, is_miscalibrated);
  std::vector<std::string> sentences;
  if (!knowing.empty()) {
    sentences.push_back(who(knowing) + (knowing.size() == 1 ? " knows" : " know") + " something.");
  }
  if (!rest.empty()) {
    const std::string many =
        (knowing.empty() ? "any of the " : "the other ") + with_commas(rest.size()) + " judged";
    sentences.push_back(
        fmt::format("Knowledge is not shown for {}.", names_of(rest).value_or(many)));
  }
  if (!faulty.empty()) {
    sentences.push_back((judged == 1 ? "It" : who(faulty)) + (faulty.size() == 1 ? " is" : " are") +
                        " miscalibrated.");
  }
  return join(sentences, "\n");
}

Table verdict_rows(const AuditResult& result, const Indices& chosen) {
  Table table = table_from(verdict_columns(result), chosen);
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    const ForecasterResult& forecaster = result.forecasters[chosen[row]];
    table.mark(row, "verdict", knows(forecaster) ? Tone::kGood : Tone::kMuted);
    table.mark(row, "miscalibration", is_miscalibrated(forecaster) ? Tone::kBad : Tone::kMuted);
  }
  return table;
}

Card card_of(const ForecasterResult& forecaster, const AuditResult& result) {
  Card card{title_of(forecaster), "no verdict", knows(forecaster) ? Tone::kGood : Tone::kPlain, {}};
  if (const auto& findings = forecaster.findings) {
    card.verdict = typeset(fmt::format("{} ({})", verdict_words(findings->claims),
                                       evidence_words(findings->claims.knowledge)));
    card.sentences = finding_sentences(forecaster, result);
    for (std::string& sentence : card.sentences) sentence = typeset(sentence);
  }
  std::ranges::move(score_caveats(forecaster), std::back_inserter(card.sentences));
  return card;
}

Section verdict_section(const AuditResult& result, const Indices& detailed) {
  Section section;
  if (detailed.size() < result.forecasters.size()) {
    section.blocks.emplace_back(Paragraph{fmt::format(
        "Of all {}, the {} with the most evidence of knowledge are shown in detail. To see others "
        "so, choose them with --where or --forecast.",
        with_commas(result.forecasters.size()), detailed.size())});
  }
  if (detailed.size() > 1) section.blocks.emplace_back(verdict_rows(result, detailed));
  std::vector<Card> cards;
  for (const std::size_t i : detailed) cards.push_back(card_of(result.forecasters[i], result));
  section.blocks.emplace_back(std::move(cards));
  return section;
}

std::vector<Cell> check_row(std::string name, const Findings& findings, const auto& cell_of) {
  std::vector<Cell> row = {{std::move(name)}};
  for (const CheckResult& check : findings.checks) row.push_back(cell_of(check));
  return row;
}

Cell own_cell(const CheckResult& check) {
  const bool means_something = check.passed().value_or(false) && !check.verdict.vacuous;
  return {result_words(check), means_something ? Tone::kGood : Tone::kMuted};
}

void add_each_decoy(const Findings& findings, const std::vector<std::string>& decoys,
                    Table& table) {
  table.rows.push_back({{"Decoys, who know nothing (a dash: did not pass)"}});
  for (const std::string& decoy : decoys) {
    table.rows.push_back(check_row(decoy, findings, [&](const CheckResult& check) {
      const bool passed = std::ranges::count(check.passed_without_knowledge, decoy) > 0;
      return passed ? Cell{"pass", Tone::kBad} : Cell{"–", Tone::kMuted};
    }));
  }
}

void add_decoy_count(const Findings& findings, std::size_t decoys, Table& table) {
  table.rows.push_back(check_row("↳ decoys that pass", findings, [&](const CheckResult& check) {
    const std::size_t passers = check.passed_without_knowledge.size();
    return Cell{fmt::format("{}/{}", passers, decoys), passers > 0 ? Tone::kBad : Tone::kMuted};
  }));
}

Section checks_section(const Forecasters& judged, const Overview& overview) {
  const std::vector<std::string> decoys = decoy_names(overview.labels.size());
  const auto fared_alike = [](const ForecasterResult* a, const ForecasterResult* b) {
    constexpr auto kPassers = &CheckResult::passed_without_knowledge;
    return std::ranges::equal(a->findings->checks, b->findings->checks, {}, kPassers, kPassers);
  };
  const bool all_alike = std::ranges::all_of(
      judged, [&](const ForecasterResult* other) { return fared_alike(judged.front(), other); });
  Table table{check_row("", *judged.front()->findings,
                        [](const CheckResult& check) { return Cell{check_heading(check)}; }),
              {},
              Look::kTiles};
  for (const ForecasterResult* forecaster : judged) {
    table.rows.push_back(check_row(title_of(*forecaster), *forecaster->findings, own_cell));
    if (!all_alike) add_decoy_count(*forecaster->findings, decoys.size(), table);
  }
  if (all_alike) add_each_decoy(*judged.front()->findings, decoys, table);

  return {"Could ignorance pass?",
          {Paragraph{fmt::format(
               "{} decoys, who see only past outcomes, took the same checks on the same rows. Read "
               "down a column: where a decoy passes (orange), passing that check is no sign of "
               "knowledge.",
               decoys.size())},
           std::move(table), Bullets{check_key(judged, overview.labels.size()), Tone::kMuted}}};
}

void add_full_tables(const AuditResult& result, const Indices& order, bool with_verdicts,
                     Page& page) {
  const Indices chosen = first_of(order, kMostListed);
  const auto add = [&](Section section) {
    if (chosen.size() < order.size()) {
      section.blocks.emplace_back(left_out(chosen.size(), order.size(), "results"));
    }
    page.sections.push_back(std::move(section));
  };
  if (with_verdicts)
    add({"The verdicts, by evidence of knowledge", {verdict_rows(result, chosen)}});
  add({"Scores", {Paragraph{std::string(kScoreKey)}, table_from(score_columns(result), chosen)}});
}

Page audit_page(const AuditResult& result) {
  Page page{"Audit", "No verdict.", overview_sentence(result.overview) + ".",
            warnings_in(result.diagnostics)};
  const Indices order = in_page_order(result);
  const Indices detailed = first_of(order, kMostCharted);
  const auto is_judged = [](const auto& f) { return f.findings.has_value(); };
  const Forecasters judged = those(result, detailed, is_judged);
  if (judged.empty()) {
    page.withhold(withheld_in(result.diagnostics).value_or("No forecaster has a row to judge."));
  } else {
    page.verdict = audit_headline(result, order, those(result, order, is_judged).size());
    page.sections = {verdict_section(result, detailed), evidence_section(judged)};
    if (judged.front()->findings->curves) {
      page.sections.push_back(reliability_section(judged, result.overview));
    }
    page.sections.push_back(checks_section(judged, result.overview));
  }
  const Forecasters scored =
      those(result, order, [](const auto& f) { return f.scores.has_value(); });
  if (scored.size() > 1) page.sections.push_back(decomposition_section(scored));
  add_full_tables(result, order, !judged.empty() && order.size() > detailed.size(), page);
  page.add_list("Requirements that were not met", result.unmet);
  if (!judged.empty()) page.add_list("What the verdicts rest on", assumption_sentences(result));
  page.add_list("How the input was read", notes_in(result.diagnostics));
  return page;
}

}  // namespace
}  // namespace html

std::string to_html(const AuditResult& result, const Provenance& provenance) {
  return html::render(html::audit_page(result), provenance, result.overview.checksums);
}

}  // namespace forecheck
