#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "forecheck/audit/score.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/amounts/parts.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/numbers.hpp"

namespace forecheck::report {
namespace {

using Sentences = std::vector<std::string>;

std::string files_words(const std::vector<std::string>& files) {
  if (files.size() != 1) return count_of(files.size(), "file");
  if (files.front() == "-") return "standard input";
  return printable(std::filesystem::path(files.front()).filename().string());
}

std::string_view fault_words(Miscalibration term) {
  switch (term) {
    case Miscalibration::kTooLow:
      return "bias: the forecasts run too low";
    case Miscalibration::kTooHigh:
      return "bias: the forecasts run too high";
    case Miscalibration::kUnderconfident:
      return "confidence: the forecasts stay too near 50%";
    case Miscalibration::kOverconfident:
      return "confidence: the forecasts are too extreme";
    case Miscalibration::kFalseCertainty:
      return "confidence: it gave 0 to what then happened, more often than rounding explains";
    case Miscalibration::kLocal:
      break;
  }
  return "local: some ranges of forecast are off";
}

std::string calibration_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  const Claims& claims = findings.claims;
  const Calibration& calibration = findings.calibration;
  const Corp& event = forecaster.scores->events[calibration.worst_event];
  const auto rows = static_cast<double>(forecaster.rows);
  std::string figures =
      counts_words(std::llround(event.base_rate * rows), event.mean_forecast * rows,
                   calibration.worst_event, findings, overview);
  if (const auto& line = findings.calibration_line)
    figures += fmt::format("; slope {}, intercept {}", decimals(line->slope, 2),
                           decimals(line->intercept, 2));

  std::string sentence = fmt::format("{}: {}.", calibration_verdict(forecaster), figures);
  if (!seems_off(findings)) return sentence;
  sentence +=
      fmt::format(" The largest fault is {}.", fault_words(calibration.evidence.largest_term));
  const std::optional<double> auc = (*forecaster.scores)["auc"];
  if (!auc || !claims.miscalibration.suffices() || claims.knowledge.suffices() ||
      claims.beats_base_rate.suffices())
    return sentence;
  return sentence + fmt::format(" Its AUC is {:.3f}, where 0.5 is chance.", *auc);
}

/// What limits the verdict on calibration. It may be empty.
std::string calibration_limit(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  const Evidence& fault = findings.claims.miscalibration;
  if (fault.suffices()) return "";
  const std::string round =
      round_word(findings.rounds, findings.steps, forecaster.rows, findings.spacing);
  if (seems_off(findings)) return not_firm_sentence(round);
  if (fault.p_value || !findings.cautious) return "";
  return few_rounds_sentence(findings.rounds, forecaster.rows, round);
}

/// Empty unless that is the remedy: it is not, for a fault that began at some date.
std::string recalibration_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  const Scores& scores = *forecaster.scores;
  if (!findings.claims.miscalibration.suffices() ||
      (findings.stability && findings.stability->change))
    return "";
  std::string how = "fit isotonic regression on held-out rows";
  const std::optional<CalibrationLine>& line = findings.calibration_line;
  if (!overview.kind.is_one_event()) {
    how = "fit a temperature, or isotonic regression, on held-out rows";
  } else if (line && findings.calibration.evidence.largest_term < Miscalibration::kLocal) {
    how = fmt::format("use log odds of {} {} {} x its own", decimals(line->intercept, 2),
                      line->slope < 0 ? "-" : "+", decimals(std::abs(line->slope), 2));
  }
  const int places = places_for(*scores["unc"], 3);
  return fmt::format("Recalibrating could cut its Brier score by up to {} ({:.0f}%): {}.",
                     decimals(scores["mcb"], places), 100 * *scores["mcb"] / *scores["brier"], how);
}

std::string brier_sentence(const Scores& scores) {
  const int places = places_for(*scores["unc"], 3);
  return fmt::format("Brier {} = {} uncertainty - {} discrimination + {} miscalibration",
                     decimals(scores["brier"], places), decimals(scores["unc"], places),
                     decimals(scores["dsc"], places), decimals(scores["mcb"], places));
}

void add_distance(const Findings& findings, const Overview& overview, Sentences& sentences) {
  if (!findings.has_segments) return;
  if (!findings.distance) {
    sentences.push_back(
        fmt::format("Its distance from the true probabilities cannot be certified: {}.",
                    overview.kind.is_one_event() ? "no segment has two trials or more"
                                                 : "the bound is for two outcomes"));
    return;
  }
  const auto [lower, upper] = findings.distance->rms;
  const int places = places_for(upper, 3);
  const double scale = std::pow(10, places);  // Rounded outward, so that the claim stays true.
  sentences.push_back(fmt::format(
      "If trials within a segment are independent, RMS distance from the true probabilities is "
      "between {} and {} ({}{}{}).",
      decimals(std::floor(lower * scale) / scale, lower == 0 ? 0 : places),
      decimals(std::ceil(upper * scale) / scale, places), count_of(findings.segments, "segment"),
      findings.short_segments == 0
          ? ""
          : fmt::format("; {} of a single trial dropped", with_commas(findings.short_segments)),
      findings.distance->anytime_valid ? "" : "; valid for a single look"));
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
  if (overview.kind.is_amount())
    return fmt::format("{}; the amount is {}{}", sentence, in_quotes(overview.outcome_name),
                       page_only("."));
  if (overview.kind.is_binary()) {
    const bool has_sign = overview.labels[1].find_first_of("<>") == 0;
    return fmt::format("{}; the event is {} {}{}, in {} of them{}", sentence,
                       name_in_quotes(overview.outcome_name), has_sign ? "" : "= ",
                       short_name(overview.labels[1]), with_commas(overview.label_counts[1]),
                       page_only("."));
  }
  constexpr std::size_t kMostClassesListed = 8;
  if (overview.labels.size() > kMostClassesListed) {
    const auto most = std::ranges::max_element(overview.label_counts);
    return fmt::format("{}; {} categories, and the commonest, {}, in {} of them{}", sentence,
                       with_commas(overview.labels.size()),
                       name_in_quotes(overview.labels[most - overview.label_counts.begin()]),
                       with_commas(*most), page_only("."));
  }
  Sentences counts;
  for (std::size_t k = 0; k < overview.labels.size(); ++k) {
    counts.push_back(short_name(overview.labels[k]) + " in " +
                     with_commas(overview.label_counts[k]));
  }
  return fmt::format("{}; {} of them{}", sentence, join(counts, ", "), page_only("."));
}

std::string title_of(const ForecasterResult& forecaster) {
  return short_name(brief_name(forecaster.name)) +
         (forecaster.group ? " [" + short_name(*forecaster.group) + "]" : "");
}

bool knows(const ForecasterResult& forecaster) {
  return forecaster.findings && forecaster.findings->claims.knowledge.suffices();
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

std::string expected_words(double expected) {
  return expected < 100 ? fmt::format("{:.{}f}", expected, expected < 10 ? 2 : 1)
                        : with_commas(std::llround(expected));
}

std::string counts_words(std::size_t observed, double expected, std::size_t event,
                         const Findings& findings, const Overview& overview) {
  if (findings.of_amounts) {
    return fmt::format("{} {}, {} expected", count_of(observed, "outcome"),
                       hit_words(findings.of_amounts->watched[event]), expected_words(expected));
  }
  return fmt::format(
      "{}{}, {} expected", count_of(observed, "event"),
      overview.kind.is_one_event() ? "" : " of " + name_in_quotes(overview.labels[event]),
      expected_words(expected));
}

bool seems_off(const Findings& findings) {
  return findings.claims.miscalibration.stands_out() || findings.doubt.suffices();
}

std::vector<std::string> dissenting_tests(const Findings& findings) {
  Sentences names;
  if (seems_off(findings) || findings.cautious || findings.is_rounded) return names;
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
  if (seems_off(findings)) {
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
  const Findings& findings = *forecaster.findings;
  Sentences sentences = knowledge_sentences(forecaster, result);
  std::ranges::move(market_sentences(forecaster), std::back_inserter(sentences));
  const Overview& overview = result.overview;
  std::string calibration = findings.of_amounts ? amount_calibration_sentence(forecaster)
                                                : calibration_sentence(forecaster, overview);
  if (const std::string limit = calibration_limit(forecaster); !limit.empty())
    calibration += " " + limit;
  sentences.insert(sentences.end(),
                   {stability_sentence(forecaster, overview), calibration,
                    findings.of_amounts ? "" : recalibration_sentence(forecaster, overview),
                    scan_sentence(forecaster)});
  std::erase(sentences, "");
  if (findings.of_amounts) {
    std::ranges::copy(amount_figure_sentences(forecaster, result), std::back_inserter(sentences));
    return sentences;
  }
  add_distance(findings, result.overview, sentences);
  sentences.push_back(brier_sentence(*forecaster.scores));
  return sentences;
}

std::vector<std::string> score_caveats(const ForecasterResult& forecaster) {
  if (!forecaster.scores) return {"It has no row with both a forecast and an outcome."};
  Sentences sentences;
  if (forecaster.scores->of_amounts) {
    if (std::isinf((*forecaster.scores)["log"].value_or(0)))
      sentences.emplace_back(
          "Its log score is infinite: an outcome was impossible, such as one below the floor or a "
          "count that is not whole.");
    return sentences;
  }
  if (const std::size_t count = forecaster.scores->impossible; count > 0) {
    const auto& first = forecaster.first_impossible;
    sentences.push_back(fmt::format(
        "It gave probability 0 to what then happened on {}{}, so its log score is infinite.",
        count_of(count, "row"),
        first ? fmt::format(" (first at row {} of {})", first->row, files_words({first->file}))
              : ""));
  }
  if ((*forecaster.scores)["unc"] == 0) {
    sentences.emplace_back("AUC and skill are undefined, since only one outcome ever happened.");
  }
  return sentences;
}

}  // namespace forecheck::report
