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
  const std::size_t rows = panel.outcomes.size();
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

}  // namespace

std::size_t count_ordered(const Dataset& dataset) {
  return std::ranges::count_if(dataset.panels,
                               [](const Panel& panel) { return panel.frame.timing.ordered; });
}

Dataset with_sorted_rows_unordered(Dataset dataset, const Recipe& recipe) {
  // Amounts may only rise in true time order, and sorting them would only help their copy.
  if (!recipe.lacks_order() || recipe.is_amount()) return dataset;
  const RecordOptions& options = recipe.options;
  const bool has_lead = options.lead > 1 || recipe.has_leads();
  for (Panel& panel : dataset.panels) {
    const bool by_outcome = !recipe.has_counts() && Course(panel.outcomes, 1).is_sorted();
    bool& ordered = panel.frame.timing.ordered;
    ordered = ordered && !by_outcome && !has_sorted_forecasts(panel, dataset.kind.width());
    if ((!ordered && has_lead) || (by_outcome && options.segment_size)) {
      throw InputError(std::string(has_lead ? "⟦--lead⟧" : "⟦--segment-size⟧") +
                           " needs rows in time order, and these do not seem to be",
                       "Name the time's column with ⟦--time⟧, or pass ⟦--file-order⟧.");
    }
  }
  return dataset;
}

Diagnostics row_order(const Shaped& shaped, const Recipe& recipe) {
  if (!recipe.lacks_order() || shaped.dataset.panels.empty()) return {};
  const std::size_t ordered = count_ordered(shaped.dataset);
  if (ordered == shaped.dataset.panels.size()) return {note("no_time")};
  if (!recipe.long_periods.empty())
    return {{Severity::kWithholds, "unused_dates/periods", {{"columns", recipe.long_periods}}}};
  if (recipe.has_counts()) return {note("no_time/trials")};
  Diagnostics found = {{Severity::kDoubt, "sorted_rows", {{"some", ordered > 0}}}};
  if (ordered > 0) found.push_back(note("no_time"));
  return found;
}

Diagnostics late_forecasts(const Shaped& shaped, const Recipe& recipe) {
  const Table& table = shaped.table;
  const Ledger::Late& first = table.ledger.first_late;
  if (table.ledger.late > 0) {
    const Names chosen = recipe.issue_was_chosen ? recipe.keys[kIssued] : Names();
    Names to_try = {"drop-late"};
    for (const std::string& column : chosen) to_try.push_back("issued " + column);
    return {{recipe.for_verdicts() ? Severity::kWithholds : Severity::kWarning,
             "late_forecasts",
             {{"count", table.ledger.late},
              {"issued", table.timelines.issued.spelling(first.issued)},
              {"resolved", table.timelines.resolved.spelling(first.resolved)},
              {"keeps_last", recipe.options.keep == "last"},
              {"chosen", chosen},
              {"try", to_try},
              {"time", recipe.keys[kTime]}},
             table.locate(first.origin)}};
  }
  const bool has_both = recipe.has(kIssued) && !recipe.has_leads() && recipe.has(kTime) &&
                        recipe.keys[kIssued] != recipe.keys[kTime];
  if (!recipe.for_verdicts() || !has_both || table.timelines.are_comparable) return {};
  return {note("issue_times_unchecked")};
}

Diagnostics lead_units(const Shaped& shaped, const Recipe& recipe) {
  constexpr Code kLeastOtherUnit = 6;  // Hours between runs, or days in a week.
  const Timelines& lines = shaped.table.timelines;
  if (!recipe.for_verdicts() || lines.leads.empty()) return {};
  const std::string& column = recipe.keys[kIssued].front();
  std::uint64_t unit = 0;
  for (const Code lead : lines.leads) unit = std::gcd(unit, lead);
  if (unit >= kLeastOtherUnit)
    return {{Severity::kDoubt, "lead_units", {{"column", column}, {"unit", unit}}}};
  if (lines.leads_start_at_0) return {note("leads_from_0", {{"column", column}})};
  return {};
}

Diagnostics hidden_history(const Shaped& shaped, const Recipe& recipe) {
  const bool grouped = shaped.table.groups.size() > 1 || recipe.options.one_of_groups;
  if (recipe.purpose != ReadFor::kVerdicts || count_ordered(shaped.dataset) == 0) return {};
  if (!grouped && (shaped.table.ledger.filtered == 0 || !recipe.options.hub.empty())) return {};
  return {note("hidden_history", {{"grouped", grouped}})};
}

Diagnostics needless_independence(const Shaped& /*shaped*/, const Recipe& recipe) {
  if (!recipe.for_verdicts() || recipe.options.lead == 1 || !recipe.options.independent) return {};
  return {warning("needless_independence")};
}

}  // namespace forecheck::reading
