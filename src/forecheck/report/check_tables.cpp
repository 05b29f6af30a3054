#include "forecheck/report/check_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "forecheck/audit/battery.hpp"
#include "forecheck/audit/decoys.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/report/layout.hpp"
#include "forecheck/report/numbers.hpp"
#include "forecheck/report/sentences.hpp"

namespace forecheck {
namespace {

using Forecasters = std::vector<const ForecasterResult*>;
using Cells = std::vector<std::string>;

/// Room for forecasters' columns, beside the checks' names and a usual list of decoys.
constexpr std::size_t kColumnsWidth = 48;

std::string figure_words(const CheckResult& check) {
  const Verdict& verdict = check.verdict;
  if (!check.passed() || check.info->guarantee == Guarantee::kNone) return "";
  if (verdict.p_value) {
    return *verdict.p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *verdict.p_value);
  }
  const bool is_evidence = check.info->guarantee == Guarantee::kAnytime;
  const int places = is_evidence ? 2 : places_for(verdict.threshold, 1);
  const bool at_most = check.info->better == Better::kLower;
  return fmt::format("{}{} ({} {})", is_evidence ? "ln E " : "",
                     decimals(verdict.statistic, places), at_most ? "limit" : "needs",
                     decimals(verdict.threshold, places));
}

Cells cells_of(const ForecasterResult& forecaster,
               const std::function<std::string(const CheckResult&)>& cell) {
  Cells cells;
  for (const CheckResult& check : forecaster.findings->checks) cells.push_back(cell(check));
  return cells;
}

Cells decoy_cells(const ForecasterResult& forecaster, std::size_t decoys) {
  return cells_of(forecaster, [decoys](const CheckResult& check) -> std::string {
    const auto& passers = check.passed_without_knowledge;
    if (passers.size() == decoys) return "every decoy";
    return passers.empty() ? "nobody" : join(passers, ", ");
  });
}

std::string table_of(const Forecasters& forecasters, bool alone, std::size_t decoys) {
  const ForecasterResult& first = *forecasters.front();
  TextTable table;
  table.add_column("check", cells_of(first, check_heading));
  for (const ForecasterResult* forecaster : forecasters) {
    table.add_column(alone ? "result" : title_of(*forecaster), cells_of(*forecaster, result_words));
  }
  if (alone) table.add_column("", cells_of(first, figure_words));
  table.add_column("also passed with no knowledge", decoy_cells(first, decoys));
  return table.render("  ") + "\n";
}

/// Forecasters share a table if the decoys fared alike on their rows, and their names fit.
std::vector<Forecasters> shared_tables(const AuditResult& result, std::size_t decoys) {
  const auto width = [](const ForecasterResult& forecaster) {
    return std::max<std::size_t>(title_of(forecaster).size(), 4) + 2;
  };
  std::vector<Forecasters> tables;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (!forecaster.findings) continue;
    const auto alike = std::ranges::find_if(tables, [&](const Forecasters& table) {
      std::size_t used = width(forecaster);
      for (const ForecasterResult* member : table) used += width(*member);
      return used <= kColumnsWidth &&
             decoy_cells(*table.front(), decoys) == decoy_cells(forecaster, decoys);
    });
    (alike == tables.end() ? tables.emplace_back() : *alike).push_back(&forecaster);
  }
  return tables;
}

void explain_checks(const ForecasterResult& forecaster, Cells& key) {
  const auto explain = [&key](std::string line) {
    if (std::ranges::find(key, line) == key.end()) key.push_back(std::move(line));
  };
  for (const CheckResult& check : forecaster.findings->checks) {
    const Verdict& verdict = check.verdict;
    if (verdict.rough) {
      explain("n/a: Too few outcomes are expected for an approximate p-value.");
    } else if (!verdict.statistic) {
      explain(fmt::format("{} n/a: {}", check.info->name, verdict.meaning));
    } else if (verdict.vacuous) {
      explain(fmt::format("{} is vacuous: At this size, a pass proves nothing.", check.info->name));
    } else if (check.info->guarantee == Guarantee::kOneLook) {
      explain(fmt::format("A pass of {} means: {}", check.info->name, verdict.meaning));
    }
  }
  if (forecaster.findings->decoy_rows < forecaster.rows) {
    explain(fmt::format("The decoys forecast only the first {}.",
                        count_of(forecaster.findings->decoy_rows, "row")));
  }
}

}  // namespace

std::string check_heading(const CheckResult& check) {
  return std::string(check.info->name) +
         (check.info->guarantee == Guarantee::kApproximate ? "*" : "");
}

std::string result_words(const CheckResult& check) {
  const std::optional<bool> passed = check.passed();
  if (!passed) return "n/a";
  if (check.verdict.vacuous && *passed) return "vacuous";
  return *passed ? "pass" : "fail";
}

Cells check_key(const Forecasters& forecasters, std::size_t classes) {
  Cells key = {fmt::format(
      "* Classical calibration tests: approximate, for a single look at independent rows.{}",
      classes == 2 ? "" : " Each category is tested against the rest (Bonferroni).")};
  for (const ForecasterResult* forecaster : forecasters) explain_checks(*forecaster, key);
  return key;
}

std::string check_tables(const AuditResult& result) {
  const std::size_t classes = result.overview.labels.size();
  const Cells decoys = decoy_names(classes);
  std::string out =
      "\n" + wrapped(fmt::format("Could ignorance pass? {} decoys, who see only past outcomes, "
                                 "took the same checks on these rows.",
                                 decoys.size()));
  for (const Forecasters& table : shared_tables(result, decoys.size())) {
    out += table_of(table, result.forecasters.size() == 1, decoys.size());
  }
  Forecasters judged;
  for (const ForecasterResult& forecaster : result.forecasters) {
    if (forecaster.findings) judged.push_back(&forecaster);
  }
  return out + wrapped(join(check_key(judged, classes), "\n"), "  ");
}

}  // namespace forecheck
