#include "forecheck/hardness/reproduction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/report.hpp"

namespace forecheck::report {
namespace {

Table findings_table(const ReproducedResult& result) {
  std::vector<Finding> rows = result.findings;
  rows.insert(rows.end(), result.controls.begin(), result.controls.end());
  const auto is_control = [&](const Finding& f) {
    return &f >= rows.data() + result.findings.size();
  };
  Table table;
  table.add("", rows,
            [&](const Finding& f) { return (is_control(f) ? "control: " : "") + f.figure; });
  table.add("bound", rows, [](const Finding& f) {
    return fmt::format("{} {:.4g}", f.side == Finding::Side::kAtLeast ? ">=" : "<=", f.bound);
  });
  table.add("measured", rows, [](const Finding& f) { return fmt::format("{:.4g}", f.measured); });
  table.add("interval", rows, [](const Finding& f) {
    return f.trials == 0 ? "exact"
                         : fmt::format("{:.4g} to {:.4g}", f.interval.lower, f.interval.upper);
  });
  table.add("", rows, [&](const Finding& f) {
    if (is_control(f)) return f.refuted() ? "fails, as it must" : "NO";
    return f.holds() ? "ok" : "NO";
  });
  return table;
}

void describe_finding(Keys& keys, const Finding& finding) {
  keys.about("The side is `at_least` or `at_most`. `trials` is null if it is exact.")
      .add("figure", finding.figure)
      .add("side", finding.side == Finding::Side::kAtLeast ? "at_least" : "at_most")
      .add("bound", finding.bound)
      .add("measured", finding.measured)
      .add("lower", finding.interval.lower)
      .add("upper", finding.interval.upper)
      .add("trials", when(finding.trials > 0, finding.trials))
      .add("holds", finding.holds())
      .add("refuted", finding.refuted());
}

}  // namespace

Document document_of(const Reproduction& result) {
  const std::string held =
      fmt::format("{} of {} held", std::ranges::count_if(result.results, &ReproducedResult::holds),
                  count_of(result.results.size(), "result"));
  Document document{
      "Reproduction",
      fmt::format("{}, in simulated games played just now. Intervals are {} Clopper-Pearson, and a "
                  "figure holds only if its whole interval respects the bound. A control lacks "
                  "what the theorem needs, and must break it. An experiment "
                  "illustrates a theorem at one size; it does not prove it.",
                  held, confidence_text(result.level)),
      page_only(held)};
  for (const ReproducedResult& one : result.results) {
    const char* const otherwise =
        std::ranges::any_of(one.findings, &Finding::refuted) ? "FAILS" : "NOT SHOWN";
    document
        .section(
            fmt::format("{}  {} ({})", one.holds() ? "HOLDS" : otherwise, one.source, one.name))
        .add(Paragraph{.text = one.claim, .label = "Claim: "}, Spacing::kUnder)
        .add(Paragraph{.text = one.experiment, .label = "Tried: "}, Spacing::kUnder)
        .add(findings_table(one), Spacing::kUnder);
  }
  return document;
}

void describe(Keys& keys, const Reproduction& result) {
  const auto finding = [&](const Finding& one) { describe_finding(keys, one); };
  add_messages(keys, {});
  keys.about("Whether all hold, and each one.")
      .add("holds", result.holds())
      .add("level", result.level);
  keys.list("results", "ReproducedResult", result.results, [&](const ReproducedResult& one) {
    keys.add("name", one.name)
        .add("source", one.source)
        .add("claim", one.claim)
        .add("experiment", one.experiment)
        .add("holds", one.holds());
    keys.list("findings", "Finding", one.findings, finding);
    keys.list("controls", "Finding", one.controls, finding);
  });
}

}  // namespace forecheck::report
