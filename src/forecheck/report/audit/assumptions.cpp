#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {

namespace {

bool any_findings(const AuditResult& result, const auto& holds) {
  return std::ranges::any_of(result.forecasters, [&](const ForecasterResult& f) {
    return f.findings && holds(*f.findings);
  });
}

bool is_final(const Findings& findings) { return findings.claims.knowledge.is_final; }
bool is_unordered(const Findings& findings) { return !findings.timing.ordered; }
bool overlaps_in_full(const Findings& findings) {
  return findings.longest_lead > 1 && !findings.cautious;
}

std::string errors_sentence(const AuditResult& result) {
  const std::size_t judged = std::ranges::count_if(
      result.forecasters, [](const auto& f) { return f.findings.has_value(); });
  if (any_findings(result, is_final)) {
    return fmt::format(
        "Knowledge is decided by one look, and is approximate: any false claim of it should come "
        "about {:g}% of the time{}, and up to twice that on a short or skewed record.",
        100 * result.level, judged > 1 ? " (Holm)" : "");
  }
  const bool single_look =
      result.last || any_findings(result, [&](const Findings& f) {
        return is_unordered(f) || overlaps_in_full(f) || (f.longest_lead > 1 && judged > 1);
      });
  const char* const looks = single_look ? "for a single look" : "even if you rerun as rows arrive";
  if (judged == 1)
    return fmt::format("A claim that is false would be made at most {:g}% of the time, {}.",
                       100 * result.level, looks);
  return fmt::format(
      "Judging {} at once can raise the bar, so that at most {:g}% of each kind of claim should be "
      "false (e-BH), {}.",
      with_commas(judged), 100 * result.level, looks);
}

std::string dependence_sentence(const AuditResult& result) {
  std::size_t lead = 1;
  std::size_t longest = 1;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (!forecaster.findings) continue;
    lead = forecaster.findings->timing.lead;
    longest = std::max(longest, forecaster.findings->longest_lead);
  }
  if (any_findings(result, is_unordered))
    return fmt::format(
        "The rows were shuffled, with the seed {}. Without an order, trend and persistence are not "
        "tested.",
        result.seed);
  if (lead > 1)
    return fmt::format(
        "The lead is {0} steps, so the forecasts are tested against a copy that knew outcomes only "
        "up to {0} steps back. Overstating the lead hobbles that copy.",
        lead);
  if (!any_findings(result, [](const Findings& f) { return f.cautious; })) return "";
  if (longest > 1)
    return fmt::format(
        "Forecasts were made up to {} steps ahead, and the copy knew only what had resolved by "
        "then. "
        "Rows that were issued together are one round, and may depend on each other in any way.",
        longest);
  return "Rows that share a time are one round, and may depend on each other in any way.";
}

bool rests_on_firm_test(const Findings& findings) {
  const auto is_firm = [](const Evidence& evidence) {
    return evidence.suffices() && !evidence.proved;
  };
  return is_firm(findings.claims.miscalibration) ||
         (findings.stability && is_firm(findings.stability->evidence)) ||
         (findings.scan && is_firm(findings.scan->evidence)) ||
         (findings.market && is_firm(findings.market->market_better));
}

}  // namespace

std::string assumed_sentence(const AuditResult& result) {
  std::string more;
  if (any_findings(result, [](const Findings& f) { return f.timing.cohorts; })) {
    more = ", and a cohort's rows are alike but for one shared shock";
  } else if (any_findings(result, [](const Findings& f) {
               return is_unordered(f) || overlaps_in_full(f) || (!f.cautious && f.design_effect);
             })) {
    more = ", and different events are independent";
  } else if (any_findings(result, is_final)) {
    more = ", and steps are only weakly dependent";
  }
  return fmt::format(
      "Assumed: forecasts came before outcomes,{} no row was selected by its outcome{}.",
      more.empty() ? " and" : "", more);
}

std::string lead_sentence(const AuditResult& result) {
  const auto has_lead = [](const Findings& f) { return f.timing.ordered && f.longest_lead > 1; };
  return any_findings(result, has_lead) ? dependence_sentence(result) : "";
}

std::vector<std::string> assumption_sentences(const AuditResult& result) {
  std::vector<std::string> sentences = {
      "Evidence of 100 to 1 (an e-value, E) arises by luck at most 1 time in 100. \"Not shown\" is "
      "not proof of ignorance, and ignorance can be free of miscalibration.",
      errors_sentence(result)};
  if (any_findings(result, [](const Findings& f) {
        return f.claims.knowledge.suffices() && f.copy && !f.copy->saw_nothing();
      }))
    sentences.back() += " For knowledge, that is only measured, and for a single look.";
  sentences.push_back(dependence_sentence(result));
  if (any_findings(result, rests_on_firm_test)) sentences.emplace_back(kFirmTestAssumes);
  if (any_findings(result, [](const Findings& f) { return f.scan.has_value(); })) {
    sentences.push_back(fmt::format(
        "At most {:g}% of the subgroups named should be false (e-BH), for a single look, if the "
        "scanned columns were known before the outcomes.",
        100 * result.level));
  }
  sentences.push_back(words_for(result.overview).limit_sentence(result));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace forecheck::report
