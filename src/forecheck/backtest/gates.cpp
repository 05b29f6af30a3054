#include "forecheck/backtest/gates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "forecheck/core/text.hpp"
#include "forecheck/script/rule.hpp"
#include "forecheck/stats/numerics/multiplicity.hpp"
#include "forecheck/stats/scores/shuffle.hpp"

namespace forecheck {
namespace {

struct NamedGate {
  std::string_view name;
  std::string_view fault;
  Light worst_allowed = Light::kRed;
  double (*p_value)(const GradeRow&) = nullptr;
};

constexpr std::string_view kTooLow = "too low, even allowing for their number";

constexpr auto kNamedGates = std::to_array<NamedGate>({
    {"green", "amber or red", Light::kGreen},
    {"no_red", "red", Light::kAmber},
    {"binomial", kTooLow, {}, [](const GradeRow& cell) { return cell.binomial_p; }},
    {"jeffreys", kTooLow, {}, [](const GradeRow& cell) { return cell.jeffreys_p; }},
    {"vasicek", kTooLow, {}, [](const GradeRow& cell) { return *cell.vasicek_p; }},
});

const NamedGate* gate_named(std::string_view name) {
  const auto* const found = std::ranges::find(kNamedGates, name, &NamedGate::name);
  return found == kNamedGates.end() ? nullptr : found;
}

std::size_t count_faults(const NamedGate& gate, std::span<const GradeRow> cells, double level) {
  if (gate.p_value != nullptr) return count_too_low(cells, level, gate.p_value);
  return std::ranges::count_if(
      cells, [&](const GradeRow& cell) { return *cell.light > gate.worst_allowed; });
}

}  // namespace

void validate_gate(const std::string& gate, const Lights& lights) {
  if (gate == "vasicek" && !lights.correlation) {
    throw InputError("⟦--require vasicek⟧ needs the obligors' correlation",
                     "Give it, as in ⟦--correlation 0.12⟧.");
  }
  if (gate_named(gate) != nullptr) return;
  if (gate.find_first_of("<>=") == std::string::npos) {
    throw InputError("⟦--require⟧ was given " + in_quotes(gate) + ", which is no requirement",
                     "Give green, no_red, binomial, jeffreys or vasicek, or a condition such as "
                     "⟦--require auc_lower > 0.6⟧.");
  }
  const RuleCheck readable(gate);
}

std::size_t count_too_low(std::span<const GradeRow> cells, double level,
                          double (*p_value)(const GradeRow&)) {
  std::vector<double> p_values;
  p_values.reserve(cells.size());
  for (const GradeRow& cell : cells)
    p_values.push_back(cell.count.observed == 0 ? 1 : p_value(cell));
  const double needed = holm_threshold(p_values, level);
  return std::ranges::count_if(p_values, [&](double p) { return p <= needed; });
}

std::vector<std::string> unmet_gates(std::span<const std::string> gates,
                                     std::span<const GradeRow> rows, const Record& record,
                                     double level) {
  std::vector<std::string> unmet;
  std::optional<OwnedRecord> unordered;
  for (const std::string& gate : gates) {
    if (const NamedGate* const named = gate_named(gate)) {
      const std::size_t faults = count_faults(*named, rows, level);
      if (faults == 0) continue;
      unmet.push_back(fmt::format(
          "does not meet the requirement {}: {} of its {} cells and totals {} {}.", gate,
          with_commas(faults), with_commas(rows.size()), faults == 1 ? "is" : "are", named->fault));
      continue;
    }
    if (!unordered) unordered = shuffled(record, 0);
    Figures figures(unordered->view());
    RandomStream coins(0, Purpose::kCheck);
    const Verdict verdict = RuleCheck(gate).judge(figures, coins);
    if (verdict.passed) continue;
    unmet.push_back(fmt::format("does not meet the requirement {}.{}", in_quotes(gate),
                                verdict.statistic ? "" : " " + std::string(verdict.meaning)));
  }
  return unmet;
}

}  // namespace forecheck
