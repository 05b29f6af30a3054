#include "forecheck/report/check_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <vector>

#include "forecheck/core/text.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/sentences.hpp"

namespace forecheck {
namespace {

using Forecasters = std::vector<const ForecasterResult*>;

constexpr std::size_t kMostColumns = 5;

std::string result_words(const CheckResult& check) {
  const std::optional<bool> passed = check.passed();
  if (!passed) return "n/a";
  if (check.verdict.vacuous && *passed) return "vacuous";
  return *passed ? "pass" : "fail";
}

std::string figure_words(const CheckResult& check) {
  const Verdict& verdict = check.verdict;
  if (!check.passed()) return "";
  if (verdict.p_value)
    return *verdict.p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *verdict.p_value);
  const int places = places_for(verdict.threshold, 1);
  return decimals(verdict.statistic, places) + " vs " + decimals(verdict.threshold, places);
}

std::vector<std::string> cells_of(const ForecasterResult& forecaster,
                                  const std::function<std::string(const CheckResult&)>& cell) {
  std::vector<std::string> cells;
  for (const CheckResult& check : forecaster.findings->checks) cells.push_back(cell(check));
  return cells;
}

std::vector<std::string> decoy_cells(const ForecasterResult& forecaster) {
  return cells_of(forecaster, [](const CheckResult& check) {
    return check.passed_without_knowledge.empty() ? "nobody"
                                                  : join(check.passed_without_knowledge, ", ");
  });
}

std::string table_of(const Forecasters& forecasters, bool named) {
  const ForecasterResult& first = *forecasters.front();
  TextTable table;
  table.add_column("check", cells_of(first, [](const CheckResult& check) {
                     return check.name + (check.verdict.p_value || check.verdict.rough ? "*" : "");
                   }));
  for (const ForecasterResult* forecaster : forecasters) {
    table.add_column(named ? title_of(*forecaster) : "result", cells_of(*forecaster, result_words));
  }
  if (forecasters.size() == 1) table.add_column("", cells_of(first, figure_words));
  table.add_column("also passed, on these outcomes, with no knowledge", decoy_cells(first));
  return "\n" + table.render("  ");
}

/// Adds a line to the key unless it is there already.
void explain(std::vector<std::string>& key, std::string line) {
  if (std::ranges::find(key, line) == key.end()) key.push_back(std::move(line));
}

void explain_checks(const ForecasterResult& forecaster, std::vector<std::string>& key) {
  for (const CheckResult& check : forecaster.findings->checks) {
    const Verdict& verdict = check.verdict;
    if (verdict.rough) {
      explain(key, "n/a: Too few outcomes are expected for an approximate p-value.");
    } else if (!verdict.statistic) {
      explain(key, fmt::format("{} n/a: {}", check.name, verdict.meaning));
    } else if (verdict.vacuous) {
      explain(key, fmt::format("{} is vacuous: At this size, a pass proves nothing.", check.name));
    } else if (verdict.passed && (check.name == "biased" || check.name == "segment")) {
      explain(key, fmt::format("{} pass: {}", check.name, verdict.meaning));
    }
  }
  if (forecaster.findings->decoy_rows < forecaster.rows) {
    explain(key, fmt::format("Those with no knowledge forecast only the first {}.",
                             count_of(forecaster.findings->decoy_rows, "row")));
  }
}

}  // namespace

std::string check_tables(const AuditResult& result) {
  std::vector<Forecasters> tables;
  std::vector<std::string> key = {
      "* Classical calibration tests: approximate, for a single look at independent rows."};
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (!forecaster.findings) continue;
    const auto alike = std::ranges::find_if(tables, [&](const Forecasters& table) {
      return table.size() < kMostColumns && decoy_cells(*table.front()) == decoy_cells(forecaster);
    });
    (alike == tables.end() ? tables.emplace_back() : *alike).push_back(&forecaster);
    explain_checks(forecaster, key);
  }
  std::string out;
  for (const Forecasters& table : tables) out += table_of(table, result.forecasters.size() > 1);
  return out + wrapped(join(key, "\n"), "  ");
}

}  // namespace forecheck
