#include "forecheck/hardness/reproduction.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "forecheck/core/text.hpp"
#include "forecheck/report/json_values.hpp"
#include "forecheck/report/numbers.hpp"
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

Json finding_json(const Finding& finding) {
  return {{"figure", finding.figure},
          {"side", finding.side == Finding::Side::kAtLeast ? "at_least" : "at_most"},
          {"bound", finding.bound},
          {"measured", finding.measured},
          {"lower", finding.interval.lower},
          {"upper", finding.interval.upper},
          {"trials", when(finding.trials > 0, finding.trials)},
          {"holds", finding.holds()},
          {"refuted", finding.refuted()}};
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

std::string json_of(const Reproduction& result, Caller caller) {
  const Json results = each(result.results, [](const ReproducedResult& one) -> Json {
    return {{"name", one.name},
            {"source", one.source},
            {"claim", one.claim},
            {"experiment", one.experiment},
            {"holds", one.holds()},
            {"findings", each(one.findings, finding_json)},
            {"controls", each(one.controls, finding_json)}};
  });
  return dump({}, caller,
              {{"holds", result.holds()}, {"level", result.level}, {"results", results}});
}

}  // namespace forecheck::report
