#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/stats/design_effect.hpp"

namespace forecheck::report {
namespace {

using Sentences = std::vector<std::string>;

std::string files_words(const std::vector<std::string>& files) {
  if (files.size() != 1) return count_of(files.size(), "file");
  if (files.front() == "-") return "standard input";
  return printable(std::filesystem::path(files.front()).filename().string());
}

/// Why no forecaster, however good, could have been shown to know something.
std::string obstacle(const ForecasterResult& forecaster, const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  constexpr std::size_t kFewestRows = 7;
  if (forecaster.is_baseline) return "It is the baseline, so it cannot beat it.";
  if (findings.steps == 1 && forecaster.rows > 1) {
    return "Every row has the same time, and one shared shock could explain them all.";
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
  if (result.overview.kind.is_one_event() && forecaster.rows < kFewestRows &&
      result.level <= kDefaultLevel) {
    return "No record of fewer than 7 rows can show knowledge.";
  }
  return "";
}

std::string knowledge_sentence(const ForecasterResult& forecaster, const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  const Claims& claims = findings.claims;
  const std::string baseline = findings.has_baseline ? in_quotes(*result.overview.baseline) : "";
  const std::string and_baseline = findings.has_baseline ? " and " + baseline : "";
  const std::string_view toned = findings.toned_down ? ", once toned down" : "";
  if (claims.knowledge.suffices() && findings.timing.ordered) {
    return fmt::format(
        "These forecasts beat every blend of base rate, recent trend and "
        "persistence{}, even the best in hindsight{}.",
        and_baseline, toned);
  }
  if (claims.knowledge.suffices()) {
    return fmt::format(
        "These forecasts beat {}the base rate{}, even the best in hindsight{}. The "
        "rows have no order, which limits this verdict (assumes independent rows; {}).",
        findings.has_baseline ? "every blend of " : "", and_baseline, toned,
        findings.has_baseline ? "trend and persistence are not tested"
                              : "beats the base rate only");
  }
  std::string blocked = obstacle(forecaster, result);
  const std::string lower_rung = evidence_words(claims.beats_base_rate);
  if (claims.beats_base_rate.suffices()) {
    return fmt::format(
        "Beats the base rate{} ({}); not shown to beat {}.{}", toned, lower_rung,
        findings.timing.ordered ? "recent trend and persistence" + and_baseline : baseline,
        blocked.empty() ? "" : " " + blocked);
  }
  if (!blocked.empty()) return blocked;
  if (!findings.timing.ordered) {
    return fmt::format("Not shown to beat the base rate ({}), assuming independent rows.",
                       lower_rung);
  }
  return fmt::format("Not shown to beat even the base rate ({}).", lower_rung);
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
    case Miscalibration::kLocal:
      break;
  }
  return "local: some ranges of forecast are off";
}

std::string calibration_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  const Claims& claims = findings.claims;
  if (!claims.miscalibration.suffices()) {
    return "No miscalibration found; a forecaster with no knowledge can achieve this.";
  }
  const Calibration& calibration = findings.calibration;
  std::string sentence = fmt::format(
      "Miscalibrated ({}). The largest fault{} is {}.", evidence_words(claims.miscalibration),
      overview.kind.is_one_event()
          ? ""
          : ", on " + in_quotes(overview.labels[calibration.worst_event]) + ",",
      fault_words(calibration.evidence.largest_term));
  const std::optional<double> auc = (*forecaster.scores)["auc"];
  if (auc && !claims.knowledge.suffices() && !claims.beats_base_rate.suffices()) {
    sentence += fmt::format(" Its AUC is {:.3f}, where 0.5 is chance.", *auc);
  }
  return sentence;
}

std::string brier_sentence(const Scores& scores) {
  const int places = places_for(*scores["unc"], 3);
  return fmt::format("Brier {} = {} uncertainty - {} discrimination + {} miscalibration",
                     decimals(scores["brier"], places), decimals(scores["unc"], places),
                     decimals(scores["dsc"], places), decimals(scores["mcb"], places));
}

void add_independent_view(const Findings& findings, Sentences& sentences) {
  if (!findings.if_independent) return;
  const Claims& plain = *findings.if_independent;
  Sentences changes;
  const auto compare = [&](const Evidence& now, const Evidence& then, std::string_view gained,
                           std::string_view lost) {
    if (now.suffices() == then.suffices()) return;
    changes.push_back(
        fmt::format("{} ({})", then.suffices() ? gained : lost, evidence_words(then)));
  };
  if (findings.steps > 1 || findings.has_baseline) {
    compare(findings.claims.knowledge, plain.knowledge, "it knows something",
            "knowledge is not shown");
  }
  if (changes.empty()) {
    compare(findings.claims.beats_base_rate, plain.beats_base_rate, "it beats the base rate",
            "it is not shown to beat the base rate");
  }
  compare(findings.claims.miscalibration, plain.miscalibration, "it is miscalibrated",
          "no miscalibration is found");
  if (!changes.empty()) {
    sentences.push_back(if_independent_sentence(changes, findings.design_effect));
  }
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
                    ? ", all at " + printable(overview.first_time)
                    : fmt::format(", {} to {}", printable(overview.first_time),
                                  printable(overview.last_time));
  }
  if (overview.kind.is_binary()) {
    return fmt::format("{}; the event is {} = {}, in {} of them{}", sentence,
                       in_quotes(overview.outcome_name), printable(overview.labels[1]),
                       with_commas(overview.label_counts[1]), page_only("."));
  }
  Sentences counts;
  for (std::size_t k = 0; k < overview.labels.size(); ++k) {
    counts.push_back(printable(overview.labels[k]) + " in " +
                     with_commas(overview.label_counts[k]));
  }
  return fmt::format("{}; {} of them{}", sentence, join(counts, ", "), page_only("."));
}

std::string title_of(const ForecasterResult& forecaster) {
  return printable(forecaster.name) +
         (forecaster.group ? " [" + printable(*forecaster.group) + "]" : "");
}

bool knows(const ForecasterResult& forecaster) {
  return forecaster.findings && forecaster.findings->claims.knowledge.suffices();
}

std::string verdict_words(const Claims& claims) {
  return claims.knowledge.suffices() ? "KNOWS SOMETHING" : "knowledge not shown";
}

std::string evidence_words(const Evidence& evidence) {
  if (!is_some_evidence(evidence.log_e)) return "no evidence";
  return fmt::format("evidence {}; {} needed", odds_words(evidence.log_e),
                     needed_text(evidence.log_needed));
}

std::string more_rows_sentence(std::uint64_t rows) {
  return fmt::format("About {} more {} would settle it, if the edge seen is real.",
                     rough_count(rows), rows == 1 ? "row" : "rows");
}

std::string if_independent_sentence(const std::vector<std::string>& changes,
                                    std::optional<double> design_effect) {
  std::string advice = "If you know that they are, pass ⟦--independent⟧.";
  if (design_effect) {
    advice = fmt::format(
        "The design effect is {:.2f}, where independent rows give about 1{}", *design_effect,
        *design_effect > kLargeDesignEffect ? ", which warns against passing ⟦--independent⟧."
                                            : ". " + advice);
  }
  return fmt::format("Only if rows sharing a time are independent: {}. {}", join(changes, ", and "),
                     advice);
}

std::vector<std::string> finding_sentences(const ForecasterResult& forecaster,
                                           const AuditResult& result) {
  const Findings& findings = *forecaster.findings;
  Sentences sentences = {knowledge_sentence(forecaster, result),
                         calibration_sentence(forecaster, result.overview)};
  if (!findings.claims.knowledge.suffices() && obstacle(forecaster, result).empty()) {
    if (findings.more_rows) {
      sentences.front() += " " + more_rows_sentence(*findings.more_rows);
    } else {
      sentences.front() += (*forecaster.scores)["skill"] > 0
                               ? " These rows do not tell whether more would settle it."
                               : " So far it has no edge that more rows would confirm.";
    }
  }
  if (findings.has_baseline && findings.without_baseline > 0) {
    sentences.push_back(
        fmt::format("Knowledge was tested on {} of its {}: the baseline has no forecast for {}.",
                    with_commas(findings.contested_rows), count_of(forecaster.rows, "row"),
                    with_commas(findings.without_baseline)));
  }
  add_independent_view(findings, sentences);
  add_distance(findings, result.overview, sentences);
  sentences.push_back(brier_sentence(*forecaster.scores));
  return sentences;
}

std::vector<std::string> score_caveats(const ForecasterResult& forecaster) {
  if (!forecaster.scores) return {"It has no row with both a forecast and an outcome."};
  Sentences sentences;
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
