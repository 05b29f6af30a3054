#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

/// What limits the verdict on calibration. It may be empty.
std::string calibration_limit(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  const Evidence& fault = findings.claims.miscalibration;
  if (fault.suffices() || findings.may_be_censored) return "";
  const std::string round =
      round_word(findings.rounds, findings.steps, forecaster.rows, findings.spacing);
  if (findings.seems_off()) return not_firm_sentence(round);
  if (fault.p_value || !findings.cautious) return "";
  return few_rounds_sentence(findings.rounds, forecaster.rows, round);
}

}  // namespace

std::string overview_sentence(const Overview& overview) {
  std::string sentence = files_words(overview.files) + ": " + count_of(overview.rows, "outcome");
  if (!overview.first_time.empty()) {
    sentence += overview.first_time == overview.last_time
                    ? ", all at " + short_name(overview.first_time)
                    : fmt::format(", {} to {}", short_name(overview.first_time),
                                  short_name(overview.last_time));
  }
  return fmt::format("{}; {}{}", sentence, words_for(overview).outcome_words(overview),
                     page_only("."));
}

std::string verdict_words(const Findings& findings, const Overview& overview) {
  const Claims& claims = findings.claims;
  const bool shown = claims.knowledge.suffices();
  if (overview.baseline_is == BaselineKind::kGiven) {
    if (shown) return "KNOWS SOMETHING";
    if (!claims.beats_base_rate.suffices()) return "no skill shown";
    return met_its_copy(findings) ? "SKILFUL, BUT COPYABLE" : "SKILFUL; copy not tested";
  }
  if (!shown) return "not shown to add";
  return overview.baseline_is == BaselineKind::kCrowd ? "ADDS TO THE CROWD" : "ADDS TO THE MARKET";
}

const Evidence& verdict_evidence(const Claims& claims, const Overview& overview) {
  return claims.knowledge.suffices() || overview.baseline_is != BaselineKind::kGiven
             ? claims.knowledge
             : claims.beats_base_rate;
}

std::string crowd_or_market(const Overview& overview) {
  if (overview.baseline_is == BaselineKind::kGiven) return "";
  return overview.baseline_is == BaselineKind::kCrowd ? "the crowd" : "the market";
}

std::string counts_words(std::size_t observed, double expected, std::size_t event,
                         const Findings& findings, const Overview& overview) {
  return fmt::format("{}, {} expected",
                     words_for(overview).counted(observed, event, findings, overview),
                     expected_words(expected));
}

std::vector<std::string> dissenting_tests(const Findings& findings) {
  Sentences names;
  if (findings.seems_off() || findings.cautious || findings.is_rounded) return names;
  for (const CheckResult& check : findings.checks) {
    if (check.info->guarantee == Guarantee::kApproximate && check.passed() == false)
      names.emplace_back(check.info->name);
  }
  return names;
}

std::string calibration_verdict(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  const Evidence& fault = findings.claims.miscalibration;
  if (fault.suffices()) return fmt::format("Miscalibrated ({})", graded_words(fault));
  if (findings.may_be_censored)
    return fmt::format("Calibration is IN DOUBT, since {} with no outcome could explain a fault",
                       count_of(forecaster.overdue, "row"));
  if (findings.seems_off()) {
    return fmt::format("Calibration is {} by the usual test ({})",
                       findings.doubt.suffices() ? "IN DOUBT" : "off",
                       p_value_words(*fault.p_value));
  }
  const Sentences dissent = dissenting_tests(findings);
  const std::string but = dissent.empty() ? "" : ", but it fails " + join(dissent, ", ");
  if (findings.calibration_is_vacuous) return "Calibration: too little data to judge" + but;
  return fmt::format(
      "{}{}{}{}", dissent.empty() ? "No miscalibration found" : "The bets found no miscalibration",
      findings.is_rounded ? " beyond rounding" : "",
      has_fault(forecaster) ? " over all the rows" : "", but);
}

std::vector<std::string> finding_sentences(const ForecasterResult& forecaster,
                                           const AuditResult& result) {
  Sentences sentences = knowledge_sentences(forecaster, result);
  std::ranges::move(market_sentences(forecaster), std::back_inserter(sentences));
  const Overview& overview = result.overview;
  const KindWords& words = words_for(overview);
  std::string calibration =
      words.calibration_sentence(calibration_verdict(forecaster), forecaster, overview);
  if (const std::string limit = calibration_limit(forecaster); !limit.empty())
    calibration += " " + limit;
  sentences.insert(sentences.end(),
                   {stability_sentence(forecaster, overview), calibration,
                    words.remedy_sentence(forecaster, overview), scan_sentence(forecaster)});
  std::erase(sentences, "");
  std::ranges::move(words.figure_sentences(forecaster, result), std::back_inserter(sentences));
  return sentences;
}

std::vector<std::string> score_caveats(const ForecasterResult& forecaster) {
  if (!forecaster.scores) return {"It has no row with both a forecast and an outcome."};
  return kind_of(forecaster.scores->kind).words().score_caveats(forecaster);
}

}  // namespace forecheck::report
