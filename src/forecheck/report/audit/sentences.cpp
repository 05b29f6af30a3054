#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

/// How a sentence on calibration opens: "Miscalibrated (evidence ...)", "No miscalibration found"
/// or the like.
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
      "{}{}{}{}",
      dissent.empty() ? "No miscalibration found" : "The main test found no miscalibration",
      findings.is_rounded ? " beyond rounding" : "",
      has_fault(forecaster) ? " over all the rows" : "", but);
}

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

std::string kelly_words(double log_growth) {
  constexpr double kPlain = 9;
  if (std::isinf(log_growth)) return "would have lost the whole bankroll";
  if (std::abs(log_growth) > kPlain) {
    return fmt::format("would have multiplied a bankroll by about 10^{:.0f}",
                       log_growth / std::numbers::ln10);
  }
  const double factor = std::exp(log_growth);
  return "would have multiplied a bankroll by " + decimals(factor, places_for(factor, 0));
}

std::vector<std::string> market_sentences(const ForecasterResult& forecaster) {
  const Boxed<Market>& market = forecaster.findings->market;
  if (!market) return {};
  const Evidence& better = market->market_better;
  std::vector<std::string> sentences = {
      fmt::format("The market is {}better by the Brier score ({}).",
                  better.suffices() ? "" : "not shown to be ", graded_words(better))};
  if (better.stands_out() && !better.suffices()) {
    sentences = {
        fmt::format("The market is ahead in Brier score by the usual test ({}), for one look.",
                    p_value_words(*better.p_value))};
  }
  if (market->bets == 0) {
    sentences.emplace_back(
        "No forecast was above the chance that its odds imply, so there was no bet.");
    return sentences;
  }
  sentences.push_back(fmt::format(
      "At the odds offered, margin included, it saw value in {}. Staking 1 on each would have {} "
      "{:.1f} ({:+.1f}%); Kelly stakes {}.",
      count_of(market->bets, "bet"), market->flat_profit < 0 ? "lost" : "won",
      std::abs(market->flat_profit), 100 * market->flat_profit / static_cast<double>(market->bets),
      kelly_words(market->kelly_log_growth)));
  if (market->flat_profit > 0 && !forecaster.knows())
    sentences.back() += " That profit may be luck.";
  return sentences;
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

std::vector<std::string> dissenting_tests(const Findings& findings) {
  Sentences names;
  if (findings.seems_off() || findings.cautious || findings.is_rounded) return names;
  for (const CheckResult& check : findings.checks) {
    if (check.info->guarantee == Guarantee::kApproximate && check.passed() == false)
      names.emplace_back(check.info->name);
  }
  return names;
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
