#include "forecheck/audit/amounts/contest.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "forecheck/core/text.hpp"

namespace forecheck {

amount::Metric metric_of(const Panel& panel) {
  std::vector<const Form*> forms;
  for (const ForecastColumn& column : panel.forecasters) {
    if (column.forecasts.empty()) continue;
    forms.push_back(&column.stated->form);
    if (amount::shared_metric(forms)) continue;
    throw InputError(fmt::format("{} has no quantile at a level that the others all have",
                                 in_quotes(column.name)),
                     "Leave it out, or give every forecaster some of the same levels.");
  }
  return amount::shared_metric(forms).value();
}

bool are_uneven(std::span<const Interval> bounds) {
  std::vector<double> widths;
  for (const auto [lower, upper] : bounds) {
    if (upper > lower) widths.push_back(upper - lower);
  }
  if (widths.empty()) return false;
  const auto median = widths.begin() + std::ssize(widths) / 2;
  std::ranges::nth_element(widths, median);
  return std::ranges::max(widths) > 100 * *median;
}

void add_amount_notes(const Dataset& dataset, CompareResult& result) {
  std::size_t fewest_levels = SIZE_MAX;
  bool would_gain = false;
  for (std::size_t i = 0; i < dataset.panels.size(); ++i) {
    const Contest& contest = result.contests[i];
    const bool is_uneven = std::ranges::any_of(contest.pairs, &PairResult::is_uneven);
    for (const ForecastColumn& column : dataset.panels[i].forecasters) {
      if (column.forecasts.empty()) continue;
      const Form& form = column.stated->form;
      if (form.levels.size() > contest.levels.size())
        fewest_levels = std::min(fewest_levels, contest.levels.size());
      would_gain = would_gain || (is_uneven && form.transform == Transform::kNone);
    }
  }
  if (fewest_levels < SIZE_MAX)
    result.diagnostics.push_back({Severity::kWarning, "shared_levels", {{"count", fewest_levels}}});
  if (would_gain) result.diagnostics.push_back({Severity::kNote, "uneven_amounts"});
}

}  // namespace forecheck
