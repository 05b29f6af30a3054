#include "forecheck/shape/stages/stages.hpp"

// Scores that are averaged over the time for which each forecast stood.

namespace forecheck::reading {
namespace {

/// For some forecasts of one event, in order of issue: the share of the time from the first until
/// the close for which each stood. Those of one time share it, since nothing says which came last.
std::vector<double> shares_of(const std::vector<double>& starts, double close) {
  const double open = std::max(close - starts.front(), 0.0);
  std::vector<double> shares;
  for (auto first = starts.begin(); first != starts.end();) {
    const auto next = std::upper_bound(first, starts.end(), *first);
    const double end = next == starts.end() ? close : std::min(*next, close);
    const double share_if_no_time = first == starts.begin() ? 1 : 0;
    const double share = open > 0 ? std::max(end - *first, 0.0) / open : share_if_no_time;
    shares.insert(shares.end(), next - first, share / static_cast<double>(next - first));
    first = next;
  }
  return shares;
}

/// Gives these rows of a column their weighted mean, which is exact if they are all alike.
void set_to_mean(std::vector<double>& column, std::size_t width, const RowList& rows,
                 const std::vector<double>& shares) {
  for (std::size_t k = 0; k < width && !column.empty(); ++k) {
    const double first = column[rows.front() * width + k];
    double mean = first;
    for (std::size_t i = 0; i < rows.size(); ++i)
      mean += shares[i] * (column[rows[i] * width + k] - first);
    for (const RowIndex row : rows) column[row * width + k] = std::clamp(mean, 0.0, 1.0);
  }
}

/// `closes` has the time of each event, and `baseline` a forecast for each row or none at all.
Updates average_formula(const Timeline& issued, const std::vector<double>& closes, Submission& own,
                        std::size_t formula, const Column<double>& baseline) {
  const Column<double> read = own.forecasts[formula];
  std::vector<double> means(read.begin(), read.end());
  Updates updates;
  RowList standing;
  for_each_run(own.keys[kEvent], [&](RowIndex begin, RowIndex end) {
    RowList rows;
    std::vector<double> starts;
    for (RowIndex row = begin; row < end; ++row) {
      const Code issue = own.keys[kIssued][row];
      if (issue == kNoTime || std::isnan(read[row * own.width])) continue;
      rows.push_back(row);
      starts.push_back(issued.starts[issue]);
    }
    if (rows.empty()) return;
    const Code event = own.keys[kEvent][begin];
    const std::vector<double> shares = shares_of(starts, closes[event]);
    set_to_mean(means, own.width, rows, shares);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (shares[i] == 0) continue;
      standing.push_back(rows[i]);
      updates.rows.push_back(event);
      updates.shares.push_back(shares[i]);
    }
  });
  updates.forecasts = gathered(read, own.width, standing);
  updates.baseline = gathered(baseline, own.width, standing);
  own.forecasts[formula] = std::move(means);
  return updates;
}

/// Gives the code of each of a group's events the latest time that any row gives it.
void find_closing_times(const Table& table, std::span<const Submission> group,
                        std::vector<double>& closes) {
  for (const Submission& own : group) {
    for (const Code event : own.keys[kEvent]) closes[event] = -HUGE_VAL;
  }
  for (const Submission& own : group) {
    for (std::size_t row = 0; row < own.size; ++row) {
      const Code time = own.keys[kTime][row];
      double& close = closes[own.keys[kEvent][row]];
      if (time != kNoTime) close = std::max(close, table.timelines.resolved.starts[time]);
    }
  }
}

void require_durations(const Timelines& lines, const Recipe& recipe) {
  const auto are = [&](const auto& test) {
    return test(lines.resolved.kind) && test(lines.issued.kind);
  };
  const bool are_alike = are([](auto kind) { return kind == Moment::Kind::kNumber; }) ||
                         are([](auto kind) { return kind >= Moment::Kind::kDate; });
  if (are_alike && recipe.keys[kIssued] != recipe.keys[kTime]) return;
  throw InputError(
      "⟦--keep average⟧ cannot tell how long each forecast stood",
      "Name when it was made with ⟦--issued⟧, and when its event closed with ⟦--time⟧: "
      "two columns of dates, or two of numbers that count the same thing.");
}

}  // namespace

void average_updates(Table& table, const Recipe& recipe) {
  require_durations(table.timelines, recipe);
  table.ledger.note(
      "averaged_scores",
      "Each score is averaged over time, from the forecaster's first forecast of an event until "
      "the event's time. Nothing is charged for the time before that, so coming late can pay.");
  if (recipe.for_verdicts())
    table.ledger
        .add(Severity::kWithholds, "averaged_scores/verdicts",
             "No verdict on averages over time would be valid: a question that closes early, "
             "because its event happened, lets the outcome into the average. For verdicts, pass "
             "⟦--keep first⟧.")
        .to_try = {"keep first"};
  std::vector<double> closes(table.keys[kEvent].size());
  for_each_group(table.submissions, [&](std::span<Submission> group) {
    find_closing_times(table, group, closes);
    for (Submission& own : without_history(group)) {
      const Column<double> given =
          recipe.baseline_formula ? own.forecasts[*recipe.baseline_formula] : Column<double>();
      for (std::size_t i = 0; i < own.forecasts.size(); ++i) {
        own.updates.push_back(average_formula(table.timelines.issued, closes, own, i,
                                              own.crowds.empty() ? given : own.crowds[i]));
      }
    }
  });
}

}  // namespace forecheck::reading
