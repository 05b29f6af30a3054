#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {

std::vector<std::string> assumption_sentences(const AuditResult& result) {
  std::vector<const Findings*> judged;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (forecaster.findings) judged.push_back(&*forecaster.findings);
  }
  const auto any = [&](auto holds) {
    return std::ranges::any_of(judged, [&](const Findings* findings) { return holds(*findings); });
  };
  const std::size_t lead = judged.front()->timing.lead;
  const bool unordered = any([](const Findings& f) { return !f.timing.ordered; });

  const std::string errors =
      judged.size() == 1
          ? fmt::format("A claim that is false would be made at most {:g}% of the time",
                        100 * result.level)
          : fmt::format(
                "Judging {} at once can raise the evidence needed, so that at most {:g}% of each "
                "kind of claim is expected to be false (e-BH)",
                with_commas(judged.size()), 100 * result.level);
  const bool single_look = unordered || (lead > 1 && judged.size() > 1);
  std::vector<std::string> sentences = {
      "Evidence of 100 to 1 (an e-value, E) arises by luck at most 1 time in 100. \"Not shown\" "
      "is not proof of ignorance.",
      fmt::format("{}, {}. This assumes that forecasts preceded outcomes, and that no row was "
                  "selected by its outcome.",
                  errors, single_look ? "for a single look" : "even if you rerun as rows arrive")};
  if (unordered) {
    sentences.push_back(fmt::format(
        "Rows without an order are assumed independent, and were shuffled (⟦--seed {}⟧).",
        result.seed));
  }
  if (lead > 1) {
    sentences.push_back(fmt::format(
        "The lead is {0} steps, so the forecasts are tested against rivals who knew outcomes only "
        "up to {0} steps back. Overstating the lead hobbles those rivals.",
        lead));
  } else if (any([](const Findings& f) { return f.cautious; })) {
    sentences.emplace_back(
        "Rows that share a time count together as one row, which is safe however "
        "they depend on each other.");
  } else if (any([](const Findings& f) { return f.design_effect.has_value(); })) {
    sentences.emplace_back("Rows that share a time are assumed independent (⟦--independent⟧).");
  }
  if (!any([](const Findings& f) { return f.has_segments; })) {
    sentences.emplace_back(
        "Distance from the true probabilities cannot be certified without "
        "repeated trials (⟦--segment⟧).");
  }
  return sentences;
}

}  // namespace forecheck::report
