#include "forecheck/io/limits.hpp"
#include "forecheck/shape/panels/placement.hpp"

namespace forecheck::reading {

void check_trial_total(Table& table, const Recipe& /*recipe*/) {
  double total = 0;
  for (const Submission& own : table.submissions) {
    for (const double trials : own.amounts[kTrials]) total += trials;
  }
  if (total > kMaxTrials) {
    throw InputError("the ⟦--trials⟧ add up to over " + with_commas(kMaxTrials),
                     "Keep fewer rows with ⟦--where⟧.");
  }
}

Panel expand_trials(Panel panel, const Rows& counts) {
  RowList starts = {0};
  std::vector<Outcome> outcomes;
  for (std::size_t row = 0; row < counts.size; ++row) {
    outcomes.resize(starts.back() + static_cast<std::size_t>(counts.amounts[kSuccesses][row]), 1);
    outcomes.resize(starts.back() + static_cast<std::size_t>(counts.amounts[kTrials][row]), 0);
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
  frame.weights = expanded(frame.weights, {});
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
