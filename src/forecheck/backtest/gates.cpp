#include "forecheck/backtest/gates.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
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
    // With few defaults Jeffreys' p-value is too small. This is the exact chance of one so small.
    {"jeffreys", kTooLow, {}, [](const GradeRow& cell) { return cell.binomial_p; }},
    {"vasicek", kTooLow, {}, [](const GradeRow& cell) { return *cell.vasicek_p; }},
});

const NamedGate* gate_named(std::string_view name) {
  const auto* const found = std::ranges::find(kNamedGates, name, &NamedGate::name);
  return found == kNamedGates.end() ? nullptr : found;
}

std::size_t count_faults(const NamedGate& gate, std::span<const GradeRow> cells, double level) {
  // A PD that is a little low every year shows only in the total, so that gets half the level.
  if (gate.name == "vasicek" && cells.front().cohort) {
    return count_too_low(cells.first(cells.size() - 1), level / 2, gate.p_value) +
           count_too_low(cells.last(1), level / 2, gate.p_value);
  }
  if (gate.p_value != nullptr) return count_too_low(cells, level, gate.p_value);
  return std::ranges::count_if(
      cells, [&](const GradeRow& cell) { return cell.light > gate.worst_allowed; });
}

/// In the order in which a rule judges them. Counts become a row a loan only if it needs that.
OwnedRecord laid_out(const Loans& loans, bool takes_counts) {
  constexpr std::uint64_t kMostListed = 50'000'000;
  const Record& record = loans.record;
  if (!takes_counts && record.trials() > kMostListed) {
    throw InputError("a figure in ⟦--require⟧ needs a row for each loan, and there are over " +
                         with_commas(kMostListed),
                     "Use the scores, auc_lower, gini, ece, or ratio and its interval.");
  }
  std::vector<RowIndex> order(record.rows());
  std::iota(order.begin(), order.end(), 0);
  if (!loans.cohorts.empty()) order = order_by(loans.cohorts);
  std::vector<RowIndex> rows;
  std::vector<RowIndex> ends(loans.cohorts.empty() ? 1 : std::ranges::max(loans.cohorts) + 1);
  for (const RowIndex row : order) {
    rows.resize(rows.size() + (takes_counts ? 1 : record.trials(row)), row);
    ends[loans.cohorts.empty() ? 0 : loans.cohorts[row]] = static_cast<RowIndex>(rows.size());
  }
  OwnedRecord laid = gather_rows(record, rows);
  Timing& timing = laid.frame.timing;
  timing.counted = timing.counted && takes_counts;
  if (!timing.counted) laid.frame.weights.clear();
  if (!loans.share_shocks) return timing.counted ? laid : shuffled(laid.view(), 0);
  laid.frame.step_ends = std::move(ends);
  timing.ordered = timing.cohorts = true;
  return laid;
}

std::string values_in(const RuleCheck& rule, Figures& figures) {
  std::vector<std::string> values;
  for (const FigureInfo* figure : rule.figures())
    values.push_back(fmt::format("{} is {:.3g}", figure->name, *figure->compute(figures)));
  return values.empty() ? "It names no figure." : "Here " + join(values, ", ") + ".";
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
                                     std::span<const GradeRow> rows, const Loans& loans,
                                     const Lights& lights) {
  std::vector<std::string> unmet;
  for (const std::string& gate : gates) {
    if (const NamedGate* const named = gate_named(gate)) {
      const std::size_t faults = count_faults(*named, rows, lights.level);
      if (faults == 0) continue;
      unmet.push_back(fmt::format(
          "does not meet the requirement {}: {} of its {} cells and totals {} {}.", gate,
          with_commas(faults), with_commas(rows.size()), faults == 1 ? "is" : "are", named->fault));
      continue;
    }
    RuleCheck rule(gate);
    const OwnedRecord record =
        laid_out(loans, std::ranges::all_of(rule.figures(), &FigureInfo::takes_counts));
    Figures figures(record.view());
    if (lights.correlation > 0.0) {
      figures.model_ratio = [&] {
        return plausible_factors(loans.by_cohort, *lights.correlation, lights.persistence());
      };
    }
    RandomStream coins(0, Purpose::kCheck);
    const Verdict verdict = rule.judge(figures, coins);
    if (verdict.passed) continue;
    unmet.push_back(
        fmt::format("does not meet the requirement {}. {}", in_quotes(gate),
                    verdict.statistic ? values_in(rule, figures) : std::string(verdict.meaning)));
  }
  return unmet;
}

}  // namespace forecheck
