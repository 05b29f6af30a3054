#include "forecheck/table/panels/trials.hpp"

#include <cmath>

#include "forecheck/core/text.hpp"
#include "forecheck/table/limits.hpp"

namespace forecheck::table {

void check_trial_total(const Table& table) {
  double total = 0;
  for (const Series& series : table.series) {
    for (const double trials : series.amounts[kTrials]) total += std::isnan(trials) ? 0 : trials;
  }
  if (total > kMaxTrials) {
    throw InputError("the --trials add up to over " + with_commas(kMaxTrials),
                     "Keep fewer rows with --where.");
  }
}

void expand_trials(const Rows& counts, Panel& panel) {
  std::vector<RowIndex> starts = {0};
  panel.outcomes.clear();
  for (std::size_t row = 0; row < counts.size(); ++row) {
    const auto count = [&](Amount amount) {
      return static_cast<std::size_t>(counts.amounts[amount][row]);
    };
    panel.outcomes.resize(starts.back() + count(kSuccesses), 1);
    panel.outcomes.resize(starts.back() + count(kTrials), 0);
    starts.push_back(static_cast<RowIndex>(panel.outcomes.size()));
  }
  const auto expand = [&]<class T>(std::vector<T>& column, const std::vector<RowIndex>& rows) {
    std::vector<T> expanded;
    for (std::size_t i = 0; i < column.size(); ++i) {
      const std::size_t row = rows.empty() ? i : rows[i];
      expanded.resize(expanded.size() + starts[row + 1] - starts[row], column[i]);
    }
    column = std::move(expanded);
  };
  expand(panel.segments, {});
  expand(panel.weights, {});
  for (ForecastColumn& column : panel.forecasters) {
    expand(column.forecasts, column.rows);
    std::vector<RowIndex> trials;
    for (const RowIndex row : column.rows) {
      for (RowIndex trial = starts[row]; trial < starts[row + 1]; ++trial) trials.push_back(trial);
    }
    column.rows = std::move(trials);
  }
  if (!panel.timing.ordered || panel.outcomes.size() == counts.size()) return;
  if (panel.step_ends.empty()) {
    panel.step_ends.assign(starts.begin() + 1, starts.end());
  } else {
    for (RowIndex& end : panel.step_ends) end = starts[end];
  }
}

}  // namespace forecheck::table
