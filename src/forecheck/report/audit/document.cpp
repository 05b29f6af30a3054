#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

constexpr std::size_t kMostFaultsListed = 50;
constexpr std::size_t kMostListed = 200;

bool is_judged(const ForecasterResult& forecaster) { return forecaster.findings.has_value(); }

Forecasters everyone_in(const ScoreResult& result) {
  Forecasters all;
  for (const ForecasterResult& forecaster : result.forecasters) all.push_back(&forecaster);
  return all;
}

Forecasters first_of(Forecasters some, std::size_t most) {
  some.resize(std::min(some.size(), most));
  return some;
}

/// As given if there is room for all in detail, and otherwise by their evidence of knowledge.
Forecasters in_page_order(Forecasters all) {
  if (all.size() <= kMostInDetail) return all;
  std::ranges::sort(all, {}, [](const ForecasterResult* one) {
    return std::tuple(!one->findings, one->findings ? -one->findings->claims.knowledge.log_e : 0,
                      one);
  });
  return all;
}

double fault_log_e(const ForecasterResult* one) {
  const Findings& findings = *one->findings;
  return std::max({findings.claims.miscalibration.log_e,
                   findings.stability ? findings.stability->evidence.log_e : 0,
                   findings.scan ? findings.scan->evidence.log_e : 0});
}

/// Up to `room` of the first in `order`, but with the worst `faults` of those at fault among them.
Forecasters chosen_from(const Forecasters& order, std::size_t room, std::size_t faults) {
  Forecasters faulty = those(order, has_fault);
  std::ranges::sort(faulty, {}, [](const auto* one) { return std::pair(-fault_log_e(one), one); });
  faulty.resize(std::min(faulty.size(), faults));
  std::set<const ForecasterResult*> chosen(faulty.begin(), faulty.end());
  for (std::size_t i = 0; i < order.size() && chosen.size() < room; ++i) chosen.insert(order[i]);
  return those(order, [&](const ForecasterResult& one) { return chosen.contains(&one); });
}

Card card_of(const ForecasterResult& forecaster, const AuditResult& result) {
  Card card{title_of(forecaster),
            {},
            page_only("no verdict"),
            forecaster.knows() ? Tone::kGood : Tone::kPlain};
  if (const auto& findings = forecaster.findings) {
    card.verdict =
        fmt::format("{}{} ({})", verdict_words(*findings, result.overview), text_only(" "),
                    evidence_words(verdict_evidence(findings->claims, result.overview)));
    card.sentences = finding_sentences(forecaster, result);
  }
  for (const std::string& caveat : score_caveats(forecaster)) card.sentences.push_back(caveat);
  if (result.forecasters.size() == 1) card.sentences.push_back(text_only(lone_scores(result)));
  return card;
}

std::string next_steps(const Forecasters& judged) {
  const bool may_be_public = std::ranges::any_of(judged, [](const ForecasterResult* one) {
    return one->knows() && one->findings->copy && !one->findings->has_baseline;
  });
  return fmt::format(
      "Next: {}⟦--html FILE⟧ has the charts, every check and what the verdicts rest on.",
      may_be_public ? "rule out public facts that the file lacks, such as holidays, with ⟦--given⟧ "
                      "or ⟦--baseline⟧. "
                    : "");
}

/// Someone must have findings.
void add_verdicts(const AuditResult& result, const Forecasters& order, Document& document) {
  const Forecasters detailed = chosen_from(order, kMostInDetail, kMostInDetail / 2);
  const bool all = detailed.size() == result.forecasters.size();
  const Medium medium = all ? Medium::kBoth : Medium::kPage;
  document.section("", Medium::kText)
      .add(adders_sentence(those(order, is_judged), result.overview));
  Section& section = document.section("", medium);
  const std::size_t faults = those(order, has_fault).size();
  const std::size_t faults_listed = std::min(faults, kMostFaultsListed);
  if (!all) {
    section.add(fmt::format(
        "Of all {}, these are the ones with the most evidence of knowledge{}. {} are shown in "
        "detail. To see others so, choose them with ⟦--where⟧ or ⟦--forecast⟧.",
        with_commas(result.forecasters.size()),
        faults == 0 ? ""
                    : fmt::format(", and the {} {}with a fault", faults_listed,
                                  faults_listed < faults ? "worst of those " : ""),
        detailed.size()));
    const Forecasters everyone = everyone_in(result);
    const Findings& first = *those(everyone, is_judged).front()->findings;
    const Evidence& evidence = first.claims.knowledge;
    document.section("", Medium::kText)
        .add(table_of_verdicts(result, everyone, Medium::kText))
        .add(fmt::format("Knowing something means {}; {} was needed. For the checks and what the "
                         "verdicts rest on, use ⟦--html FILE⟧ or ⟦--json⟧.",
                         first.copy ? "telling more than a copy made from public information"
                                    : "telling which events are likelier",
                         evidence.is_final ? fmt::format("a p-value of {:.2g}", evidence.p_needed)
                                           : fmt::format("evidence of {} to 1",
                                                         needed_text(evidence.log_needed))));
  }
  const Forecasters judged = those(detailed, is_judged);
  add_subgroups(judged, result, document);
  if (result.is_for_table) return;
  if (detailed.size() > 1) {
    const std::size_t sound = detailed.size() - those(detailed, has_fault).size();
    const Forecasters listed = chosen_from(order, sound + faults_listed, faults_listed);
    section.add_brief(table_of_verdicts(result, listed, Medium::kText))
        .add_detail(table_of_verdicts(result, listed, Medium::kPage));
  }
  Cards cards;
  for (const ForecasterResult* one : detailed) cards.push_back(card_of(*one, result));
  section.add(std::move(cards));

  add_copies(judged, result.overview, document);
  if (!judged.front()->findings->claims.knowledge.is_final) add_evidence(judged, document);
  words_for(result.overview).add_charts(judged, result.overview, document);
  add_checks(judged, result, document.section("", medium));
  if (all) document.sections.back().add_brief(Paragraph{next_steps(judged)}, Spacing::kNext);
}

std::string window_sentence(const AuditResult& result) {
  const std::string& from = result.overview.first_time_judged;
  return fmt::format("Judged on {}the last {}{}; any earlier outcomes are history.",
                     from.empty() ? "at most " : "",
                     *result.last == 1 ? "step" : count_of(*result.last, "step"),
                     from.empty() ? "" : ", from " + short_name(from));
}

std::string caveats_text(const ScoreResult& result) {
  std::string text;
  std::size_t explained = 0;
  for (const ForecasterResult& forecaster : result.forecasters) {
    const std::vector<std::string> caveats = score_caveats(forecaster);
    if (caveats.empty() || ++explained > kMostInDetail) continue;
    text += title_of(forecaster) + ": " + join(caveats, " ") + "\n";
  }
  if (explained <= kMostInDetail) return text;
  return fmt::format("{}{} more have infinite or undefined scores; ⟦--json⟧ has each.\n", text,
                     with_commas(explained - kMostInDetail));
}

/// Text has the scores only where it has no verdicts.
void add_scores(const ScoreResult& result, const Forecasters& order, bool with_verdicts,
                Document& document) {
  const KindWords& words = words_for(result.overview);
  const std::string key = words.scores_key(result);
  const Forecasters scored = those(order, [](const auto& f) { return f.scores.has_value(); });
  words.add_score_charts(scored, with_verdicts, result.overview, document);
  const Forecasters listed = first_of(order, kMostListed);
  const auto add_listing = [&](Section& section, Table table) {
    section.add(std::move(table));
    if (listed.size() < order.size()) section.add(left_out(listed.size(), order.size(), "results"));
  };
  if (with_verdicts && order.size() > kMostInDetail) {
    add_listing(document.detail("The verdicts, by evidence of knowledge"),
                table_of_verdicts(result, listed, Medium::kPage));
  }
  add_listing(document.detail("Scores").add(key), table_of_scores(result, listed));
  if (with_verdicts) return;
  document.section("", Medium::kText)
      .add(table_of_scores(result, everyone_in(result)))
      .add(caveats_text(result) + key);
}

}  // namespace

Document document_of(const ScoreResult& result) {
  Document document{"Scores", overview_sentence(result.overview),
                    page_only("Scores, without verdicts."), result.diagnostics,
                    result.overview.checksums};
  add_scores(result, everyone_in(result), false, document);
  document.list("How the input was read", document.notes());
  return document;
}

Document document_of(const AuditResult& result) {
  Document document{"Audit", overview_sentence(result.overview), "", result.diagnostics,
                    result.overview.checksums};
  document.unmet = result.unmet;
  if (result.last) document.subject += either("\n", " ") + window_sentence(result);
  const Forecasters order = in_page_order(everyone_in(result));
  const Forecasters judged = those(order, is_judged);
  if (judged.empty()) {
    document.withhold("No forecaster has a row to judge.");
  } else {
    document.headline = page_only(audit_headline(judged, result.overview));
    document.subject +=
        either("\n", " ") + assumed_sentence(result) + text_only("\n" + lead_sentence(result));
    add_verdicts(result, order, document);
  }
  add_scores(result, order, !judged.empty(), document);
  if (!judged.empty())
    document.list("What the verdicts rest on", assumption_sentences(result), Medium::kPage);
  document.list("How the input was read", document.notes());
  return document;
}

}  // namespace forecheck::report
