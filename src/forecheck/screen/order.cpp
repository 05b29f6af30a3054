#include <numeric>

#include "forecheck/screen/traps.hpp"

namespace forecheck::reading {
namespace {

/// How values move from each to the next, gaps aside. Counting stops once they have gone both ways.
struct Course {
  std::size_t rises = 0;
  std::size_t falls = 0;

  template <class T>
  Course(const Column<T>& values, std::size_t stride) {
    double last = kNoForecast;
    for (std::size_t i = 0; i < values.size() && !is_unsorted(); i += stride) {
      const double value = values[i];
      rises += value > last ? 1 : 0;
      falls += value < last ? 1 : 0;
      if (!std::isnan(value)) last = value;
    }
  }
  [[nodiscard]] bool is_sorted() const noexcept { return (rises > 0) != (falls > 0); }
  [[nodiscard]] bool is_unsorted() const noexcept { return rises > 0 && falls > 0; }
};

/// A baseline, or a forecast that was revised a few times, may only rise in true time order. So may
/// the few forecasts of someone who seldom answered.
bool has_sorted_forecasts(const Panel& panel, std::size_t width) {
  constexpr std::size_t kManyChanges = 20;
  const std::size_t rows = panel.size();
  std::size_t most_changes = 0;
  bool any_unsorted = false;
  for (std::size_t i = 0; i < panel.forecasters.size(); ++i) {
    if (panel.baseline == i) continue;
    const Course course(panel.forecasters[i].forecasts, width);
    any_unsorted = any_unsorted || course.is_unsorted();
    if (course.is_sorted() && 2 * panel.forecasters[i].without_forecast <= rows) {
      most_changes = std::max(most_changes, course.rises + course.falls);
    }
  }
  return most_changes > (any_unsorted ? std::min(kManyChanges - 1, rows / 2) : 0);
}

void lead_units(const Timelines& lines, const std::string& column, Ledger& ledger) {
  constexpr Code kLeastOtherUnit = 6;  // Hours between runs, or days in a week.
  std::uint64_t unit = 0;
  for (const Code lead : lines.leads) unit = std::gcd(unit, lead);
  if (unit >= kLeastOtherUnit) {
    ledger.add(Severity::kDoubt, "lead_units", {{"column", column}, {"unit", unit}});
  } else if (lines.leads_start_at_0 && !lines.leads.empty()) {
    ledger.note("leads_from_0", {{"column", column}});
  }
}

}  // namespace

std::size_t count_ordered(const Dataset& dataset) {
  return std::ranges::count_if(dataset.panels,
                               [](const Panel& panel) { return panel.frame.timing.ordered; });
}

void unorder_sorted_rows(Table& table, const Recipe& recipe) {
  const bool has_lead = recipe.lead > 1 || recipe.has_leads;
  for (Panel& panel : table.dataset.panels) {
    const bool by_outcome = !recipe.has_counts() && Course(panel.outcomes, 1).is_sorted();
    bool& ordered = panel.frame.timing.ordered;
    ordered = ordered && !by_outcome && !has_sorted_forecasts(panel, table.dataset.kind.width());
    if ((!ordered && has_lead) || (by_outcome && recipe.segment_size > 0)) {
      throw InputError(std::string(has_lead ? "⟦--lead⟧" : "⟦--segment-size⟧") +
                           " needs rows in time order, and these do not seem to be",
                       "Name the time's column with ⟦--time⟧, or pass ⟦--file-order⟧.");
    }
  }
}

void row_order(Table& table, const Recipe& recipe) {
  Ledger& ledger = table.ledger;
  const std::size_t ordered = count_ordered(table.dataset);
  if (ordered == table.dataset.panels.size()) {
    if (ordered > 0) ledger.note("no_time");
  } else if (!recipe.long_periods.empty()) {
    ledger.add(Severity::kWithholds, "unused_dates/periods", {{"columns", recipe.long_periods}});
  } else if (recipe.has_counts()) {
    ledger.note("no_time/trials");
  } else {
    ledger.add(Severity::kDoubt, "sorted_rows", {{"some", ordered > 0}});
    if (ordered > 0) ledger.note("no_time");
  }
}

void doubtful_timing(Table& table, const Recipe& recipe) {
  Ledger& ledger = table.ledger;
  if (recipe.has_leads) {
    lead_units(table.timelines, recipe.keys[kIssued].front(), ledger);
  } else if (!table.timelines.are_comparable) {
    if (recipe.has(kIssued) && recipe.has(kTime) && recipe.keys[kIssued] != recipe.keys[kTime])
      ledger.note("issue_times_unchecked");
    if (ledger.repeats > 0 && recipe.keep == Keep::kFirst && recipe.lead == 1 &&
        recipe.order != Order::kNone)
      ledger.note("lead_assumed");
  }
  if (recipe.lead > 1 && recipe.independent) ledger.warn("needless_independence");
  const bool grouped = table.groups.size() > 1 || recipe.one_of_groups;
  const bool is_part = grouped || (ledger.filtered > 0 && !recipe.hub);
  if (recipe.purpose == ReadFor::kVerdicts && is_part && count_ordered(table.dataset) > 0)
    ledger.note("hidden_history", {{"grouped", grouped}});
}

}  // namespace forecheck::reading
