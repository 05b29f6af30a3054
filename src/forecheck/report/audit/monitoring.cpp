#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

// Since when, and where, a forecaster fails.
namespace forecheck::report {

bool is_unstable(const Findings& findings) {
  return findings.stability && findings.stability->evidence.suffices();
}

bool fails_in_subgroups(const Findings& findings) {
  return findings.scan && findings.scan->evidence.suffices();
}

bool has_fault(const ForecasterResult& forecaster) {
  const Boxed<Findings>& findings = forecaster.findings;
  return findings && (findings->claims.miscalibration.suffices() || findings->doubt.suffices() ||
                      is_unstable(*findings) || fails_in_subgroups(*findings));
}

std::string change_time(const Change& change) {
  return change.time.empty() ? "step " + with_commas(change.step) : short_name(change.time);
}

std::string stability_sentence(const ForecasterResult& forecaster, const Overview& overview) {
  const Findings& findings = *forecaster.findings;
  if (!is_unstable(findings)) return "";
  const auto& [evidence, change] = *findings.stability;
  if (change) {
    return fmt::format(
        "NOT STABLE ({}): it went off around {}. The earlier rows pass; the {} since then "
        "have {}, {} expected.",
        graded_words(evidence), change_time(*change),
        with_commas(forecaster.rows - change->rows_before),
        words_for(overview).counted(change->observed, change->event, findings, overview),
        expected_words(change->expected));
  }
  if (findings.claims.miscalibration.suffices()) return "";
  return fmt::format(
      "NOT STABLE ({}): bets that start part of the way through the record win, though no one date "
      "stands out.",
      graded_words(evidence));
}

std::string scan_sentence(const ForecasterResult& forecaster) {
  const Findings& findings = *forecaster.findings;
  if (!findings.scan) return "";
  const ScanFindings& found = *findings.scan;
  const std::string tested = with_commas(found.scan.tested);
  if (const std::vector<Subgroup>& named = found.scan.strongest; !named.empty()) {
    double rows = 0;
    double excess = 0;
    double errors = 0;
    for (const Subgroup& one : named) {
      rows += static_cast<double>(one.rows);
      excess += static_cast<double>(one.observed) - one.expected;
      errors += std::abs(static_cast<double>(one.observed) - one.expected);
    }
    if (rows > 0.8 * static_cast<double>(forecaster.rows) && std::abs(excess) > 0.99 * errors &&
        findings.claims.miscalibration.suffices()) {
      return "The scan finds that fault nearly everywhere, so the subgroups below may be no worse "
             "than the rest.";
    }
    return fmt::format(
        "FAILS IN {} of the {} scanned{}, {}where {}.", count_of(named.size(), "subgroup"), tested,
        found.evidence.proved ? " (proved)" : "", named.size() > 1 ? "most clearly " : "",
        short_name(named.front().description, 2 * kLongestName));
  }
  if (found.reach < found.evidence.log_needed) {
    return fmt::format(
        "Subgroups: too little data to judge the {} scanned{}.", tested,
        findings.cautious ? ", in only " + count_of(findings.rounds.rounds, "round") : "");
  }
  return fmt::format("No failing subgroup found among the {} scanned.", tested);
}

void add_subgroups(const Forecasters& forecasters, const AuditResult& result, Document& document) {
  constexpr std::size_t kMostOfEach = 10;
  using Row = std::pair<const ForecasterResult*, const Subgroup*>;
  std::vector<Row> rows;
  std::size_t all = 0;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (forecaster.findings && forecaster.findings->scan)
      all += forecaster.findings->scan->scan.strongest.size();
  }
  for (const ForecasterResult* forecaster : forecasters) {
    if (!forecaster->findings->scan) continue;
    const std::vector<Subgroup>& named = forecaster->findings->scan->scan.strongest;
    for (std::size_t i = 0; i < std::min(named.size(), kMostOfEach); ++i)
      rows.emplace_back(forecaster, &named[i]);
  }
  if (rows.empty()) return;
  Table table;
  table.add("subgroup", rows,
            [](Row row) { return short_name(row.second->description, 2 * kLongestName); });
  if (!result.overview.kind.is_one_event())
    table.add("event", rows, [&](Row row) {
      return short_name(words_for(result.overview)
                            .scanned_event(row.second->event, *row.first->findings, result.overview)
                            .value_or("the top label is right"));
    });
  table.add_figures("rows", rows, [](Row row) { return with_commas(row.second->rows); });
  table.add_figures("expected", rows, [](Row row) { return expected_words(row.second->expected); });
  table.add_figures("seen", rows, [](Row row) { return with_commas(row.second->observed); });
  table.add(
      "evidence", rows, [](Row row) { return odds_words(row.second->log_e); }, Align::kRightOnPage);
  if (result.forecasters.size() > 1)
    table.add("forecaster", rows, [](Row row) { return title_of(*row.first); });
  Section& section = document.section("Where does it fail?").add(std::move(table), Spacing::kUnder);
  if (rows.size() < all) section.add(left_out(rows.size(), all, "subgroups"), Spacing::kUnder);
}

}  // namespace forecheck::report
