#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "forecheck/core/text.hpp"
#include "forecheck/document/numbers.hpp"
#include "forecheck/report/audit/parts.hpp"

namespace forecheck::report {
namespace {

using Names = std::vector<std::string>;

const std::vector<CheckResult>& checks_of(const ForecasterResult* forecaster) {
  return forecaster->findings->checks;
}

std::string check_heading(const CheckResult& check) {
  return std::string(check.info->name) +
         (check.info->guarantee == Guarantee::kApproximate ? "*" : "");
}

Cell result_cell(const CheckResult& check) {
  const std::optional<bool> passed = check.passed();
  if (!passed) return {"n/a", Tone::kMuted};
  if (check.in_doubt) return {"in doubt", Tone::kMuted};
  if (!*passed) return {"fail", Tone::kMuted};
  return check.verdict.vacuous ? Cell{"vacuous", Tone::kMuted} : Cell{"pass", Tone::kGood};
}

std::string figure_words(const CheckResult& check) {
  const Verdict& verdict = check.verdict;
  if (!check.passed() || check.in_doubt || check.info->guarantee == Guarantee::kNone) return "";
  if (verdict.p_value) return p_value_words(*verdict.p_value);
  const char* const bar = check.info->better == Better::kLower ? "limit" : "needs";
  if (check.info->guarantee == Guarantee::kAnytime)
    return fmt::format("evidence {} ({} {})", odds_words(*verdict.statistic), bar,
                       needed_text(verdict.threshold));
  if (check.info->name == "traffic_light")
    return fmt::format("{} misses (limit {})", *verdict.statistic, verdict.threshold);
  const int places = places_for(verdict.threshold, 1);
  return fmt::format("{} ({} {})", decimals(verdict.statistic, places), bar,
                     decimals(verdict.threshold, places));
}

bool decoys_fared_alike(const ForecasterResult* a, const ForecasterResult* b) {
  constexpr auto kPassers = &CheckResult::passed_without_knowledge;
  return std::ranges::equal(checks_of(a), checks_of(b), {}, kPassers, kPassers);
}

/// A row for each of the forecasters' checks that `is_shown`. It may have none.
Table check_rows(const Forecasters& forecasters, const auto& is_shown) {
  using Row = std::pair<const ForecasterResult*, const CheckResult*>;
  std::vector<Row> rows;
  for (const ForecasterResult* forecaster : forecasters) {
    for (const CheckResult& check : checks_of(forecaster)) {
      if (is_shown(check)) rows.emplace_back(forecaster, &check);
    }
  }
  Table table;
  if (forecasters.size() > 1)
    table.add("forecaster", rows, [](Row row) { return title_of(*row.first); });
  table.add("check", rows, [](Row row) { return std::string(row.second->info->name); });
  table.add("result", rows, [](Row row) { return result_cell(*row.second); });
  table.add("", rows, [](Row row) { return figure_words(*row.second); });
  table.add("also passed with no knowledge", rows, [](Row row) -> std::string {
    const Names& passers = row.second->passed_without_knowledge;
    if (passers.size() == row.first->findings->decoys.size()) return "every decoy";
    if (!row.second->decoys_were_judged) return "n/a";
    return passers.empty() ? "nobody" : join(passers, ", ");
  });
  return table;
}

std::string ignorance_sentence(const Forecasters& forecasters) {
  Names passed;
  Names quiet;
  for (const ForecasterResult* forecaster : forecasters) {
    for (const CheckResult& check : checks_of(forecaster)) {
      Names& own = check.info->is_quiet ? quiet : passed;
      if (!check.passed_without_knowledge.empty() && std::ranges::count(own, check.info->name) == 0)
        own.emplace_back(check.info->name);
    }
  }
  if (passed.empty()) passed = quiet;
  if (passed.empty()) return "Decoys that know nothing passed none of the checks.";
  return fmt::format("Decoys that know nothing also passed {}.", join(passed, ", "));
}

/// A column for each check, and a row for each forecaster and each decoy.
Table check_tiles(const Forecasters& forecasters, const Names& decoys) {
  const ForecasterResult* const first = forecasters.front();
  Table table{{{"", {}}}, Table::Look::kTiles};
  // A value at risk has one check more than other forecasts of amounts.
  const std::vector<CheckResult>& all = checks_of(
      std::ranges::max(forecasters, {}, [](const auto* one) { return checks_of(one).size(); }));
  for (const CheckResult& check : all) table.columns.push_back({check_heading(check), {}});
  const auto add_row = [&](const std::string& name, const ForecasterResult* of, const auto& cell) {
    auto column = table.columns.begin();
    column->cells.emplace_back(name);
    for (const CheckResult& any : all) {
      const auto own = std::ranges::find(checks_of(of), any.info, &CheckResult::info);
      (++column)->cells.push_back(own == checks_of(of).end() ? Cell() : cell(*own));
    }
  };
  const bool all_alike = std::ranges::all_of(
      forecasters, [&](const ForecasterResult* other) { return decoys_fared_alike(first, other); });
  for (const ForecasterResult* forecaster : forecasters) {
    add_row(title_of(*forecaster), forecaster, result_cell);
    if (all_alike) continue;
    add_row("↳ decoys that pass", forecaster, [&](const CheckResult& check) {
      const std::size_t passers = check.passed_without_knowledge.size();
      return Cell{fmt::format("{}/{}", passers, decoys.size()),
                  passers > 0 ? Tone::kBad : Tone::kMuted};
    });
  }
  if (!all_alike) return table;
  table.subheadings[table.rows()] = "Decoys, who know nothing (a dash: did not pass)";
  for (const std::string& decoy : decoys) {
    add_row(decoy, first, [&](const CheckResult& check) {
      const bool passed = std::ranges::count(check.passed_without_knowledge, decoy) > 0;
      if (!check.decoys_were_judged) return Cell{"n/a", Tone::kMuted};
      return passed ? Cell{"pass", Tone::kBad} : Cell{"–", Tone::kMuted};
    });
  }
  return table;
}

void explain_checks(const ForecasterResult& forecaster, const AuditResult& result, Names& key) {
  const auto explain = [&key](std::string line) {
    if (std::ranges::find(key, line) == key.end()) key.push_back(std::move(line));
  };
  for (const CheckResult& check : forecaster.findings->checks) {
    const Verdict& verdict = check.verdict;
    if (!check.info->label.empty()) {
      explain(fmt::format("A pass of {} means that it {}. {}", check.info->name, check.info->label,
                          verdict.meaning));
    } else if (verdict.rough) {
      explain(fmt::format("n/a: {}", kind_of(result.overview.kind).info().when_rough));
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

void add_checks(const Forecasters& forecasters, const AuditResult& result, Section& section) {
  const KindWords& words = words_for(result.overview);
  Names decoys;
  for (const ForecasterResult* forecaster : forecasters) {
    for (const std::string& decoy : forecaster->findings->decoys) {
      if (std::ranges::count(decoys, decoy) == 0) decoys.push_back(decoy);
    }
  }
  section.heading = page_only("Could ignorance pass?");
  section.add(either(
      ignorance_sentence(forecasters),
      fmt::format(
          "{} decoys, who see only past outcomes, took the same checks on the same rows. Read down "
          "a column: where a decoy passes (orange), passing that check is no sign of knowledge.",
          decoys.size())));
  const auto was_asked_for = [&](const CheckResult& check) {
    return check.info->name == "rule" || std::ranges::count(result.required, check.info->name) > 0;
  };
  if (Table asked = check_rows(forecasters, was_asked_for); asked.rows() > 0)
    section.add_brief(std::move(asked), Spacing::kUnder);
  Names key = {fmt::format(
      "* Classical calibration tests: approximate, for a single look at independent rows.{}",
      words.classical_note(result.overview))};
  for (const ForecasterResult* forecaster : forecasters) explain_checks(*forecaster, result, key);
  section.add_detail(check_tiles(forecasters, decoys));
  if (forecasters.size() == 1)
    section.add_detail(check_rows(forecasters, [](const CheckResult& /*check*/) { return true; }));
  section.add_detail(Paragraph{words.decoys_sentence(*forecasters.front()->findings)});
  section.add_detail(List{key, true});
}

}  // namespace forecheck::report
