#include "forecheck/kinds/probabilities/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"

namespace forecheck::report {
namespace {

/// In the order of Miscalibration.
constexpr std::array kFaultWords = {
    "bias: the forecasts run too low",
    "bias: the forecasts run too high",
    "confidence: the forecasts stay too near 50%",
    "confidence: the forecasts are too extreme",
    "local: some ranges of forecast are off",
    "confidence: it gave 0 to what then happened, more often than rounding explains"};

void add_distance(const ProbabilityFindings& findings, const Overview& overview,
                  Sentences& sentences) {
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

std::string ProbabilityWords::outcome_words(const Overview& overview) const {
  if (overview.kind.has_own_outcomes())
    return "each classifier is judged on the class that it predicted";
  if (overview.kind.is_binary()) {
    const bool has_sign = overview.labels[1].find_first_of("<>") == 0;
    return fmt::format("the event is {} {}{}, in {} of them", name_in_quotes(overview.outcome_name),
                       has_sign ? "" : "= ", short_name(overview.labels[1]),
                       with_commas(overview.label_counts[1]));
  }
  constexpr std::size_t kMostClassesListed = 8;
  if (overview.labels.size() > kMostClassesListed) {
    const auto most = std::ranges::max_element(overview.label_counts);
    return fmt::format(
        "{} categories, and the commonest, {}, in {} of them", with_commas(overview.labels.size()),
        name_in_quotes(overview.labels[most - overview.label_counts.begin()]), with_commas(*most));
  }
  Sentences counts;
  for (std::size_t k = 0; k < overview.labels.size(); ++k) {
    counts.push_back(short_name(overview.labels[k]) + " in " +
                     with_commas(overview.label_counts[k]));
  }
  return fmt::format("{} of them", join(counts, ", "));
}

std::string ProbabilityWords::counted(std::size_t count, std::size_t event,
                                      const Findings& /*findings*/,
                                      const Overview& overview) const {
  return count_of(count, "event") +
         (overview.kind.is_one_event() ? "" : " of " + name_in_quotes(overview.labels[event]));
}

std::optional<std::string> ProbabilityWords::scanned_event(std::size_t event,
                                                           const Findings& /*findings*/,
                                                           const Overview& overview) const {
  if (overview.kind.classes > kMostClassesScanned) return std::nullopt;
  return item_at(overview.labels, overview.kind.is_one_event() ? 1 : event);
}

std::string ProbabilityWords::calibration_sentence(const std::string& verdict,
                                                   const ForecasterResult& forecaster,
                                                   const Overview& overview) const {
  const Findings& findings = *forecaster.findings;
  const Claims& claims = findings.claims;
  const Calibration& calibration = findings.calibration;
  std::string figures = fmt::format(
      "{}, {} expected", counted(findings.observed, calibration.worst_event, findings, overview),
      expected_words(findings.expected));
  if (findings.seems_off() && findings.ratio && findings.ratio->interval)
    figures += fmt::format(" (ratio {}, 95% interval {})", decimals(findings.ratio->value, 2),
                           interval_text(*findings.ratio->interval, 2));
  if (const auto& line = probability_findings(forecaster).line)
    figures += fmt::format("; slope {}, intercept {}", decimals(line->slope, 2),
                           decimals(line->intercept, 2));

  std::string sentence = fmt::format("{}: {}.", verdict, figures);
  if (!findings.seems_off()) return sentence;
  sentence +=
      fmt::format(" The largest fault is {}.",
                  kFaultWords.at(static_cast<std::size_t>(calibration.evidence.largest_term)));
  const std::optional<double> auc = forecaster.score("auc");
  if (!auc || !claims.miscalibration.suffices() || claims.knowledge.suffices() ||
      claims.beats_base_rate.suffices())
    return sentence;
  return sentence + fmt::format(" Its AUC is {:.3f}, where 0.5 is chance.", *auc);
}

/// Empty unless recalibrating is the remedy: it is not, for a fault that began at some date.
std::string ProbabilityWords::remedy_sentence(const ForecasterResult& forecaster,
                                              const Overview& overview) const {
  const Findings& findings = *forecaster.findings;
  const Scores& scores = *forecaster.scores;
  if (!findings.claims.miscalibration.suffices() ||
      (findings.stability && findings.stability->change))
    return "";
  std::string how = "fit isotonic regression on held-out rows";
  const std::optional<CalibrationLine>& line = probability_findings(forecaster).line;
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

Sentences ProbabilityWords::figure_sentences(const ForecasterResult& forecaster,
                                             const ScoreResult& result) const {
  Sentences sentences;
  add_distance(probability_findings(forecaster), result.overview, sentences);
  sentences.push_back(
      split_sentence("brier", result, forecaster, places_for(*forecaster.score("unc"), 3)));
  return sentences;
}

Sentences ProbabilityWords::score_caveats(const ForecasterResult& forecaster) const {
  Sentences sentences;
  if (const std::size_t count = probability_scores(forecaster).impossible; count > 0) {
    const auto& first = forecaster.first_impossible;
    sentences.push_back(fmt::format(
        "It gave probability 0 to what then happened on {}{}, so its log score is infinite.",
        count_of(count, "row"),
        first ? fmt::format(" (first at row {} of {})", first->row, files_words({first->file}))
              : ""));
  }
  if (forecaster.score("unc") == 0) {
    sentences.emplace_back("AUC and skill are undefined, since only one outcome ever happened.");
  }
  return sentences;
}

Sentences ProbabilityWords::lone_figures(const ForecasterResult& forecaster) const {
  const ProbabilityFindings& own = probability_findings(forecaster);
  if (forecaster.scores->kind.is_one_event()) return {"ECE " + decimals(own.ece, 3)};
  return {"top-label ECE " + decimals(own.top_label_ece, 3),
          "ECE averaged over the categories " + decimals(own.ece, 3)};
}

int ProbabilityWords::score_places(const ScoreResult& result, int least) const {
  double scale = 0;
  for (const ForecasterResult& one : result.forecasters)
    scale = std::max(scale, one.score("unc").value_or(0));
  return places_for(scale, least);
}

std::string ProbabilityWords::scores_key(const ScoreResult& /*result*/) const {
  return "Lower scores are better; higher skill and AUC are better. Brier = UNC (uncertainty) - "
         "DSC (discrimination) + MCB (miscalibration). Skill is the share of the base rate's Brier "
         "score that is saved.";
}

std::string ProbabilityWords::classical_note(const Overview& overview) const {
  return overview.kind.is_one_event() ? ""
                                      : " Each category is tested against the rest (Bonferroni).";
}

std::string ProbabilityWords::limit_sentence(const ScoreResult& result) const {
  const auto has_segments = [](const auto& one) { return probability_findings(one).has_segments; };
  if (std::ranges::any_of(result.forecasters, has_segments)) return "";
  return "Distance from the true probabilities cannot be certified without segments of repeated "
         "trials.";
}

std::string ProbabilityWords::copied_axis(const CopyEvidence& /*copy*/,
                                          const Overview& overview) const {
  return overview.kind.is_one_event() ? "Chance" : "Chance of one category, against another";
}

}  // namespace forecheck::report

const forecheck::KindWords& forecheck::ProbabilityKind::words() const {
  static const report::ProbabilityWords words;
  return words;
}
