#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/report/amounts/parts.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/stats/amounts/history.hpp"

// What was shown, against whom, and what to try if it was not.
namespace forecheck::report {
namespace {

std::string rival_words(Rival rival, const Overview& overview) {
  constexpr auto kWords = std::to_array<const char*>(
      {"the base rate", "equal chances", "the recent past", "the sequence so far", "",
       "each series' own past", "the season", "the weekday", "the hour", "a jump", "a trend"});
  if (rival == Rival::kBaseRate && overview.kind.is_amount()) return "climatology";
  if (rival != Rival::kBaseline) return kWords.at(static_cast<std::size_t>(rival));
  return overview.baseline_is == BaselineKind::kGiven ? name_in_quotes(*overview.baseline)
                                                      : crowd_or_market(overview);
}

/// Why no forecaster, however good, could have been shown to know something.
std::string obstacle(const ForecasterResult& forecaster, const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  constexpr std::size_t kFewestRows = 6;
  if (forecaster.is_baseline) return "It is the baseline, so it cannot beat it.";
  if (findings.steps == 1 && findings.cautious && forecaster.rows > 1 && !findings.timing.cohorts) {
    return "Every row has the same time, and one shared shock could explain them all. Only rows "
           "that are known to be independent (⟦--independent⟧), or alike but for that shock "
           "(⟦--cohort COL⟧), can be judged at one time.";
  }
  if ((*forecaster.scores)["unc"] == 0) {
    return "Every outcome was the same, so nothing can beat a constant forecast.";
  }
  if (findings.contested_rows == 0) {
    return fmt::format(
        "No row could be tested: the first {} history only{}.",
        findings.timing.lead == 1 ? "step is" : fmt::format("{} steps are", findings.timing.lead),
        findings.has_baseline ? ", and so are rows without a baseline forecast" : "");
  }
  const std::size_t fewest_steps = kFewestRounds * findings.longest_lead;
  if (findings.claims.knowledge.is_final && findings.steps < fewest_steps) {
    return fmt::format("It has {}, and ⟦--final⟧ needs {}.", count_of(findings.steps, "step"),
                       fewest_steps);
  }
  if (result.overview.kind.is_one_event() && forecaster.rows < kFewestRows &&
      findings.contested_rows < forecaster.rows && result.level <= kDefaultLevel) {
    return "No record of fewer than 6 rows can show knowledge.";
  }
  return "";
}

std::string shown_words(const Findings& findings, const Overview& overview) {
  if (findings.timing.cohorts) {
    return "Within cohorts, it tells who is riskier. Knowing each grade's past rate counts as "
           "knowledge here.";
  }
  const bool adds = findings.has_baseline && findings.credit == Credit::kRecalibrated;
  std::string opening = "It beats";
  if (findings.credit == Credit::kTonedDown) opening = "Once toned down, it beats";
  if (findings.credit >= Credit::kRecalibrated) opening = "Once recalibrated, it beats";
  if (adds)
    opening =
        fmt::format("It adds to {}: together they beat", rival_words(Rival::kBaseline, overview));
  return fmt::format("{} {}{}.", opening, rivals_words(findings.rivals, overview),
                     findings.rivals.size() > 1 ? ", each at its best in hindsight"
                                                : ", even the best in hindsight");
}

/// Who stopped it, where the base rate alone did not.
std::string stopper_words(const ForecasterResult& forecaster, const Overview& overview) {
  const Rival rival = *forecaster.findings->strongest_rival;
  const bool is_close = forecaster.findings->claims.knowledge.log_e > 0;
  if (rival == Rival::kBaseline && !is_close && (*forecaster.scores)["baseline_skill"] < 0) {
    return rival_words(rival, overview) + " is better, and it is not shown to add to that";
  }
  const char* const verb = rival == Rival::kEqualChances ? " explain " : " explains ";
  return rival_words(rival, overview) + verb + (is_close ? "nearly as much" : "as much");
}

std::string not_shown_words(const ForecasterResult& forecaster, const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  const Evidence& lower = findings.claims.beats_base_rate;
  std::string sentence = obstacle(forecaster, result);
  if (!sentence.empty()) {
    return lower.suffices()
               ? fmt::format("It beats the base rate ({}). {}", evidence_words(lower), sentence)
               : sentence;
  }
  if (findings.timing.cohorts) {
    sentence = "Not shown to tell who is riskier within a cohort.";
  } else if (lower.suffices()) {
    sentence = fmt::format("It beats the base rate ({}), but {}.", evidence_words(lower),
                           stopper_words(forecaster, result.overview));
  } else if (findings.strongest_rival == Rival::kEqualChances) {
    sentence = "Not shown to beat equal chances among each event's runners.";
  } else {
    sentence = fmt::format("Not shown to beat even the base rate ({}){}.", evidence_words(lower),
                           findings.strongest_rival == Rival::kBaseline
                               ? "; " + stopper_words(forecaster, result.overview)
                               : "");
  }
  if (findings.shortfall) return sentence + " " + shortfall_sentence(*findings.shortfall);
  if (lower.suffices()) return sentence;
  return sentence + (findings.discriminates || (*forecaster.scores)["skill"] > 0
                         ? " These rows do not tell whether more would settle it."
                         : " So far it has no edge that more rows would confirm.");
}

}  // namespace

std::string rivals_words(const std::vector<Rival>& rivals, const Overview& overview) {
  std::string list;
  for (std::size_t i = 0; i < rivals.size(); ++i) {
    if (i > 0) list += i + 1 == rivals.size() ? " and " : ", ";
    list += rival_words(rivals[i], overview);
  }
  return list;
}

std::vector<std::string> knowledge_sentences(const ForecasterResult& forecaster,
                                             const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  std::vector<std::string> sentences;
  if (findings.of_amounts) {
    sentences = {amount_knowledge_sentence(forecaster, result.overview)};
  } else {
    sentences = {knows(forecaster) ? shown_words(findings, result.overview)
                                   : not_shown_words(forecaster, result)};
  }
  if (findings.credit == Credit::kBackwards && !findings.has_baseline &&
      findings.claims.beats_base_rate.suffices()) {
    sentences.emplace_back(
        "It is reliably backwards: the higher its forecast, the less often that happened.");
  }
  if (knows(forecaster) && findings.pools_unknown_series && !findings.timing.cohorts) {
    sentences.emplace_back(
        "Rows share times. If they are stations, players or the like, knowing each one's rate "
        "would count as knowledge: name them with ⟦--series COL⟧.");
  }
  if (knows(forecaster) && findings.spacing.has_gaps && !findings.timing.cohorts) {
    sentences.emplace_back(
        "The dates have gaps. Knowing outcomes that are missing from the file would count too.");
  }
  constexpr std::size_t kStepsWorthASeason = 150;
  if (knows(forecaster) && findings.timing.ordered && findings.steps >= kStepsWorthASeason &&
      !findings.rivals.empty() && std::ranges::count(findings.rivals, Rival::kSeason) == 0) {
    sentences.emplace_back(
        "Knowing the season would count too: testing that needs 300 days of dates, such as "
        "2025-07-01.");
  }
  // One first row, which is history for everyone, is not worth a line.
  if (findings.contested_rows > 0 &&
      findings.contested_rows +
              std::max<std::size_t>(findings.of_amounts ? amount::kWarmUp : 1,
                                    findings.without_baseline > 0 ? 0 : forecaster.rows / 100) <
          forecaster.rows) {
    sentences.push_back(fmt::format(
        "Knowledge was tested on {} of its {}: {}.", with_commas(findings.contested_rows),
        count_of(forecaster.rows, "row"),
        findings.without_baseline > 0 ? (result.overview.baseline_is == BaselineKind::kCrowd
                                             ? "nobody else had yet forecast "
                                             : "the baseline has no forecast for ") +
                                            with_commas(findings.without_baseline)
                                      : "the first are history"));
  }
  return sentences;
}

}  // namespace forecheck::report
