#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "forecheck/core/text.hpp"
#include "forecheck/report/amounts/parts.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

/// Beyond this many forecasters, text gives each a line, and the page details only the strongest.
constexpr std::size_t kMostInDetail = 12;
constexpr std::size_t kMostListed = 200;

bool is_judged(const ForecasterResult& forecaster) { return forecaster.findings.has_value(); }

Forecasters everyone_in(const ScoreResult& result) {
  Forecasters all;
  for (const ForecasterResult& forecaster : result.forecasters) all.push_back(&forecaster);
  return all;
}

Forecasters those(Forecasters among, const auto& holds) {
  std::erase_if(among, [&](const ForecasterResult* one) { return !holds(*one); });
  return among;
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

/// For example: "a, b and c". If that is long, it is `otherwise`.
std::string names_or(const Forecasters& some, const std::string& otherwise) {
  constexpr std::size_t kLongestList = 50;
  std::string list = short_name(title_of(*some.front()));
  for (std::size_t i = 1; i < some.size(); ++i) {
    list += (i + 1 == some.size() ? " and " : ", ") + short_name(title_of(*some[i]));
    if (list.size() > kLongestList) return otherwise;
  }
  return list;
}

std::string audit_headline(const Forecasters& judged) {
  const auto who = [&](const Forecasters& some) {
    return names_or(some, fmt::format("{} of the {} judged", with_commas(some.size()),
                                      with_commas(judged.size())));
  };
  const Forecasters knowing = those(judged, knows);
  const Forecasters rest = those(judged, [](const auto& f) { return !knows(f); });
  const Forecasters faulty =
      those(judged, [](const auto& f) { return f.findings->claims.miscalibration.suffices(); });
  std::vector<std::string> sentences;
  if (!knowing.empty()) {
    sentences.push_back(who(knowing) + (knowing.size() == 1 ? " knows" : " know") + " something.");
  }
  if (!rest.empty()) {
    const std::string many =
        (knowing.empty() ? "any of the " : "the other ") + with_commas(rest.size()) + " judged";
    sentences.push_back(fmt::format("Knowledge is not shown for {}.", names_or(rest, many)));
  }
  if (!faulty.empty()) {
    sentences.push_back((judged.size() == 1 ? "It" : who(faulty)) +
                        (faulty.size() == 1 ? " is" : " are") + " miscalibrated.");
  }
  const Forecasters disputed =
      those(judged, [](const auto& f) { return !dissenting_tests(*f.findings).empty(); });
  if (!disputed.empty())
    sentences.push_back(
        fmt::format("Classical tests reject the calibration of {}.", who(disputed)));
  if (judged.front()->findings->claims.knowledge.p_value)
    sentences.emplace_back("One look, approximate.");
  return join(sentences, "\n");
}

Card card_of(const ForecasterResult& forecaster, const AuditResult& result) {
  Card card{title_of(forecaster),
            {},
            page_only("no verdict"),
            knows(forecaster) ? Tone::kGood : Tone::kPlain};
  if (const auto& findings = forecaster.findings) {
    card.verdict = fmt::format("{}{} ({})", verdict_words(findings->claims), text_only(" "),
                               evidence_words(findings->claims.knowledge));
    card.sentences = finding_sentences(forecaster, result);
  }
  for (const std::string& caveat : score_caveats(forecaster)) card.sentences.push_back(caveat);
  if (result.forecasters.size() == 1) card.sentences.push_back(text_only(lone_scores(result)));
  return card;
}

/// One of `detailed` must have findings.
void add_verdicts(const AuditResult& result, const Forecasters& detailed, Document& document) {
  const bool all = detailed.size() == result.forecasters.size();
  const Medium medium = all ? Medium::kBoth : Medium::kPage;
  Section& section = document.section("", medium);
  if (!all) {
    section.add(fmt::format(
        "Of all {}, the {} with the most evidence of knowledge are shown in detail. To see others "
        "so, choose them with ⟦--where⟧ or ⟦--forecast⟧.",
        with_commas(result.forecasters.size()), detailed.size()));
    const Forecasters everyone = everyone_in(result);
    const Findings& first = *those(everyone, is_judged).front()->findings;
    const Evidence& evidence = first.claims.knowledge;
    document.section("", Medium::kText)
        .add(table_of_verdicts(result, everyone))
        .add(fmt::format(
            "Knowing something means {}; {} was needed. For each one's checks, use ⟦--json⟧, or "
            "audit {} or fewer.",
            first.rivals.empty() ? "telling which events are likelier"
                                 : "beating " + rivals_words(first.rivals, result.overview),
            evidence.p_value ? fmt::format("a p-value of {:.2g}", evidence.p_needed)
                             : fmt::format("evidence of {} to 1", needed_text(evidence.log_needed)),
            kMostInDetail));
  }
  if (detailed.size() > 1) section.add(table_of_verdicts(result, detailed));
  Cards cards;
  for (const ForecasterResult* one : detailed) cards.push_back(card_of(*one, result));
  section.add(std::move(cards));

  const Forecasters judged = those(detailed, is_judged);
  if (!judged.front()->findings->claims.knowledge.p_value) add_evidence(judged, document);
  if (result.overview.kind.is_amount()) {
    add_amount_charts(judged, result.overview, document);
  } else if (judged.front()->findings->curves) {
    add_reliability(judged, result.overview, document);
  }
  add_checks(judged, result, document.section("", medium));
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
  const bool are_amounts = result.overview.kind.is_amount();
  const std::string key = are_amounts ? amount_scores_key(result)
                                      : "Lower scores are better; higher skill and AUC are better. "
                                        "Brier = UNC (uncertainty) - DSC "
                                        "(discrimination) + MCB (miscalibration). Skill is the "
                                        "share of the base rate's Brier score "
                                        "that is saved.";
  const Forecasters scored = those(order, [](const auto& f) { return f.scores.has_value(); });
  if (scored.size() > 1 && !are_amounts) add_decomposition(scored, document);
  if (are_amounts && !with_verdicts)
    add_amount_charts(first_of(scored, kMostInDetail), result.overview, document);
  const Forecasters listed = first_of(order, kMostListed);
  const auto add_listing = [&](Section& section, Table table) {
    section.add(std::move(table));
    if (listed.size() < order.size()) section.add(left_out(listed.size(), order.size(), "results"));
  };
  if (with_verdicts && order.size() > kMostInDetail) {
    add_listing(document.detail("The verdicts, by evidence of knowledge"),
                table_of_verdicts(result, listed));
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
  const Forecasters order = in_page_order(everyone_in(result));
  const Forecasters judged = those(order, is_judged);
  if (judged.empty()) {
    document.withhold("No forecaster has a row to judge.");
  } else {
    document.headline = page_only(audit_headline(judged));
    document.subject += either("\n", " ") + assumed_sentence(result);
    add_verdicts(result, first_of(order, kMostInDetail), document);
  }
  add_scores(result, order, !judged.empty(), document);
  // In a terminal these go to standard error.
  document.list("Requirements that were not met", result.unmet, Medium::kPage);
  if (!judged.empty()) document.list("What the verdicts rest on", assumption_sentences(result));
  document.list("How the input was read", document.notes());
  return document;
}

}  // namespace forecheck::report
