#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"

// What the copy saw, how much it reproduced, and what the rest was worth.
namespace forecheck::report {
namespace {

std::string source_words(Covariate source, const Overview& overview) {
  constexpr auto kWords = std::to_array<const char*>(
      {"the base rate", "past outcomes", "which series it is", "the other series", "the season",
       "the weekday", "the day of the month", "the hour", "a cycle", "the time that has passed",
       "its own earlier forecasts", "the number of runners", "", "the other entrants",
       "the given columns"});
  static_assert(kWords.size() == kCovariateNames.size());
  if (source != Covariate::kBaseline) return kWords.at(static_cast<std::size_t>(source));
  return overview.baseline_is == BaselineKind::kGiven ? name_in_quotes(*overview.baseline)
                                                      : crowd_or_market(overview);
}

std::string seen_words(const Findings& findings, const Overview& overview) {
  std::vector<std::string> seen;
  if (findings.timing.ordered) seen = {"past outcomes", "the calendar"};
  for (const Covariate source : findings.copy->seen) {
    if (source >= Covariate::kEqualChances || (source == Covariate::kSeries && seen.empty()))
      seen.push_back(source_words(source, overview));
  }
  const std::string last = seen.back();
  seen.pop_back();
  return seen.empty() ? last : join(seen, ", ") + " and " + last;
}

/// Never 100% unless it is, nor 0%.
std::string copied_words(double share) {
  if (share > 0 && share < 0.005) return "under 1%";
  if (share > 0.995 && share < 0.9995) return "over 99%";
  return fmt::format("{:.0f}%", 100 * share);
}

std::string copy_sentence(const Findings& findings, const Overview& overview) {
  constexpr double kLittle = 0.005;
  const CopyEvidence& copy = *findings.copy;
  const std::string part =
      fmt::format("{} of {}", copy.copied < kLittle ? "none" : copied_words(copy.copied),
                  copy.is_spread ? "the variation in its spread" : "its variation");
  if (copy.leans_on == Covariate::kOwnForecasts && copy.copied >= kLittle)
    return fmt::format("A copy that mostly repeats its earlier forecasts reproduces {}.", part);
  const bool leans =
      copy.copied >= 10 * kLittle && copy.leans_on != Covariate::kBaseRate && copy.seen.size() > 2;
  return fmt::format("A copy that sees only {} reproduces {}{}.", seen_words(findings, overview),
                     part, leans ? ", mostly from " + source_words(copy.leans_on, overview) : "");
}

std::string rest_sentence(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  if (forecaster.knows()) {
    return fmt::format(
        "The rest explains {} of what {} open.", copied_words(findings.copy->explains),
        findings.timing.ordered && !findings.has_baseline ? "the past leaves" : "that leaves");
  }
  if (findings.copy->copied >= 0.9995) return "";
  if (findings.has_baseline && forecaster.score("baseline_skill").value_or(0) < 0 &&
      findings.claims.knowledge.log_e <= 0)
    return "The baseline has the better score, and the rest is not shown to add to it.";
  return fmt::format("The rest is not shown to predict anything ({}).",
                     evidence_words(findings.claims.knowledge));
}

std::string hindrance_sentence(const Findings& findings) {
  switch (findings.hindrance) {
    case Hindrance::kIsBaseline:
      return "It is the baseline, so it cannot add to it.";
    case Hindrance::kOneTime:
      return "Every row has the same time, and one shared shock could explain them all. Only rows "
             "that are known to be independent (⟦--independent⟧), or alike but for that shock "
             "(⟦--cohort COL⟧), can be judged at one time.";
    case Hindrance::kOneOutcome:
      return "Every outcome was the same, so nothing can beat a constant forecast.";
    case Hindrance::kFewRows:
      return fmt::format("No record of fewer than {} rows can show knowledge.", kFewestRowsTested);
    case Hindrance::kHiddenHistory:
      return "Its copy would be blind, since ⟦--by⟧ or ⟦--where⟧ left out the outcomes just before "
             "these, which tell of them. Test knowledge on all the rows. If the forecaster could "
             "not see those outcomes either, pass ⟦--allow hidden_history⟧.";
    case Hindrance::kFewTested:
      return fmt::format(
          "Too few rows could be tested: the first of each series are history only{}.",
          findings.has_baseline ? ", and so are rows without a baseline forecast" : "");
    case Hindrance::kFewRounds:
      return fmt::format(
          "Its rounds are too few to test knowledge, which needs {} after the first.",
          kFewestRounds * findings.rounds.lead);
    case Hindrance::kNone:
      break;
  }
  return "";
}

std::string verdict_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  const Evidence& lower = findings.claims.beats_base_rate;
  const std::string constant(kind_of(overview.kind).info().constant);
  const std::string beats = findings.credit == Credit::kAsGiven ? "It beats "
                            : findings.credit == Credit::kTonedDown
                                ? "Once toned down, it beats "
                                : "Once recalibrated, it beats ";
  std::vector<std::string> sentences;
  if (const std::string why = hindrance_sentence(findings); !why.empty())
    return lower.suffices() ? fmt::format("{}{}. {}", beats, constant, why) : why;
  if (!findings.copy) {
    sentences = {forecaster.knows()
                     ? "Within cohorts, it tells who is riskier. Knowing each grade's "
                       "past rate counts as knowledge here."
                     : "Not shown to tell who is riskier within a cohort."};
  } else if (!lower.suffices()) {
    sentences = {fmt::format("Not shown to beat even {}.", constant)};
  } else if (findings.copy->saw_nothing() && !findings.timing.ordered) {
    sentences = {beats + constant + ", even the best in hindsight."};
  } else {
    sentences = {forecaster.knows() ? "" : beats + constant + ".",
                 copy_sentence(findings, overview), rest_sentence(forecaster)};
  }
  if (findings.shortfall) {
    sentences.push_back(shortfall_sentence(*findings.shortfall));
  } else if (!lower.suffices() && findings.outlook != Outlook::kNotJudged) {
    sentences.emplace_back(findings.outlook == Outlook::kOpen
                               ? "These rows do not tell whether more would settle it."
                               : "So far it has no edge that more rows would confirm.");
  }
  std::erase(sentences, "");
  return join(sentences, " ");
}

/// Empty unless many rows were left out of the test.
std::string untested_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  // The first rows, which are history for everyone, are not worth a line.
  const std::size_t few =
      findings.without_baseline > 0 ? 2 : std::max<std::size_t>(2, forecaster.rows / 10);
  if (!met_its_copy(findings) || findings.contested_rows + few >= forecaster.rows ||
      !findings.claims.beats_base_rate.suffices())
    return "";
  std::string why = "the others lack outcomes that it may have seen";
  if (findings.without_baseline > 0) {
    why = (overview.baseline_is == BaselineKind::kCrowd ? "nobody else had yet forecast "
                                                        : "the baseline has no forecast for ") +
          with_commas(findings.without_baseline);
  }
  if (findings.copy->is_sample) why = "a sample of its rounds";
  return fmt::format("The copy was tested on {} of its {}: {}.",
                     with_commas(findings.contested_rows), count_of(forecaster.rows, "row"), why);
}

}  // namespace

std::vector<std::string> knowledge_sentences(const ForecasterResult& forecaster,
                                             const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  std::vector<std::string> sentences = {verdict_sentence(forecaster, result.overview)};
  if (findings.credit == Credit::kBackwards && findings.claims.beats_base_rate.suffices()) {
    sentences.emplace_back(
        "It is reliably backwards: the higher its forecast, the less often that happened.");
  }
  if (forecaster.knows() && findings.copy && !findings.has_baseline) {
    sentences.emplace_back(
        findings.pools_unknown_series
            ? "Rows share times. If they are stations, players or the like, knowing each one's "
              "rate would count as knowledge: name them with ⟦--series COL⟧."
            : page_only("Public facts that the file lacks, such as holidays, count too: see "
                        "⟦--given⟧ and "
                        "⟦--baseline⟧."));
  }
  sentences.push_back(untested_sentence(forecaster, result.overview));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace forecheck::report
