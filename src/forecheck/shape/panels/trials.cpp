#include "forecheck/core/text.hpp"
#include "forecheck/io/limits.hpp"
#include "forecheck/shape/panels/placement.hpp"

namespace forecheck::reading {

void check_trial_total(Table& table, const Recipe& recipe) {
  constexpr double kMostCounted = 1e15;
  double total = 0;
  for (const Submission& own : table.submissions) {
    for (const double trials : own.amounts[kTrials]) total += trials;
  }
  const double most = recipe.weighs_counts() ? kMostCounted : kMaxTrials;
  if (total > most) {
    throw InputError(
        "the ⟦--trials⟧ add up to over " + with_commas(static_cast<std::uint64_t>(most)),
        "Keep fewer rows with ⟦--where⟧.");
  }
}

Panel expand_trials(Panel panel, const Rows& counts, bool as_weights) {
  RowList starts = {0};
  std::vector<Outcome> outcomes;
  std::vector<double> weights;
  const auto add = [&](Outcome outcome, double trials) {
    if (as_weights && trials > 0) weights.push_back(trials);
    outcomes.resize(
        as_weights ? weights.size() : outcomes.size() + static_cast<std::size_t>(trials), outcome);
  };
  for (std::size_t row = 0; row < counts.size; ++row) {
    add(1, counts.amounts[kSuccesses][row]);
    add(0, counts.amounts[kTrials][row] - counts.amounts[kSuccesses][row]);
    starts.push_back(static_cast<RowIndex>(outcomes.size()));
  }
  panel.outcomes = std::move(outcomes);
  const auto expanded = [&]<class Values>(const Values& column, const RowList& rows) {
    std::vector<typename Values::value_type> all;
    for (std::size_t i = 0; i < column.size(); ++i) {
      const std::size_t row = rows.empty() ? i : rows[i];
      all.resize(all.size() + starts[row + 1] - starts[row], column[i]);
    }
    return all;
  };
  OwnedFrame& frame = panel.frame;
  frame.segments = expanded(frame.segments, {});
  frame.series = expanded(frame.series, {});
  frame.weights = as_weights ? std::move(weights) : expanded(frame.weights, {});
  frame.timing.counted = as_weights;
  for (Attribute& attribute : panel.attributes) attribute.values = expanded(attribute.values, {});
  for (ForecastColumn& column : panel.forecasters) {
    column.baseline = expanded(column.baseline, column.rows);
    column.issued = expanded(column.issued, column.rows);
    column.forecasts = expanded(column.forecasts, column.rows);
    column.known_steps = expanded(column.known_steps, column.rows);
    column.without_forecast = starts.back() - std::ranges::count_if(column.forecasts, [](double p) {
                                return !std::isnan(p);
                              });
    for (const RowIndex row : std::exchange(column.rows, {})) {
      for (RowIndex trial = starts[row]; trial < starts[row + 1]; ++trial)
        column.rows.push_back(trial);
    }
  }
  if (!frame.timing.ordered || starts.back() == counts.size) return panel;
  for (RowIndex& end : frame.step_ends) end = starts[end];
  if (frame.step_ends.empty()) frame.step_ends.assign(starts.begin() + 1, starts.end());
  return panel;
}

}  // namespace forecheck::reading
