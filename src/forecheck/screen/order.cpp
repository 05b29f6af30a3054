#include <numeric>
#include <unordered_set>

#include "forecheck/core/names.hpp"
#include "forecheck/core/text.hpp"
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

/// Whether each value comes in one run, as in a test set that is read a class at a time.
bool comes_in_runs(const auto& values) {
  constexpr std::size_t kRowsForEachRun = 4;
  std::unordered_set<std::size_t> seen;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if ((i == 0 || values[i] != values[i - 1]) && !seen.insert(values[i]).second) return false;
  }
  return seen.size() > 1 && values.size() >= kRowsForEachRun * seen.size();
}

void lead_units(const Timelines& lines, const std::string& column, Ledger& ledger) {
  constexpr Code kLeastOtherUnit = 6;  // Hours between runs, or days in a week.
  std::uint64_t unit = 0;
  for (const Code lead : lines.leads) unit = std::gcd(unit, lead);
  if (unit >= kLeastOtherUnit) {
    ledger.add(Severity::kDoubt, "lead_units",
               "Every lead in {} is a multiple of {}. If they count hours or days rather than "
               "steps, the verdicts may be false: name the times of issue with ⟦--issued⟧ instead. "
               "If they are steps, pass ⟦--allow lead_units⟧.",
               name_in_quotes(column), with_commas(unit));
  } else if (lines.leads_start_at_0 && !lines.leads.empty()) {
    ledger.note("leads_from_0",
                "The leads in {} start at 0, so 0 is taken as one step ahead, 1 as two.",
                name_in_quotes(column));
  }
}

}  // namespace

std::size_t count_ordered(const Dataset& dataset) {
  return std::ranges::count_if(dataset.panels,
                               [](const Panel& panel) { return panel.frame.timing.ordered; });
}

void note_sorted_labels(Table& table, const Recipe& /*recipe*/) {
  for (Submission& own : table.submissions) {
    if (comes_in_runs(std::exchange(own.keys[kNamed], {}))) table.is_sorted_by_label = true;
  }
}

void unorder_sorted_rows(Table& table, const Recipe& recipe) {
  const bool has_lead = recipe.lead > 1 || recipe.has_leads;
  for (Panel& panel : table.dataset.panels) {
    const bool by_outcome =
        !recipe.has_counts() && (Course(panel.outcomes, 1).is_sorted() ||
                                 comes_in_runs(panel.outcomes) || table.is_sorted_by_label);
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
  if (ordered < table.dataset.panels.size()) {
    if (!recipe.long_periods.empty()) {
      ledger.add(Severity::kWithholds, "unused_dates/periods",
                 "No column is taken as the time, so the rows would be taken as unordered, but "
                 "their order by {} could deny the verdicts. Name the time with ⟦--time COL⟧, or "
                 "pass ⟦--unordered⟧ if order means nothing.",
                 names_in_quotes(recipe.long_periods));
      return;
    }
    if (recipe.has_counts())
      return ledger.note("no_time",
                         "No column is taken as the time, so the trials are taken as unordered.");
    ledger.add(Severity::kDoubt, "sorted_rows",
               "No column is taken as the time and the rows{} are sorted by outcome or by "
               "forecast, so they are taken as unordered. If they had an order, the verdicts may "
               "be false: name it with ⟦--time COL⟧, or pass ⟦--file-order⟧ if it is this one. If "
               "they had none, pass ⟦--unordered⟧.",
               ordered > 0 ? " of some forecasters or groups" : "");
  }
  if (ordered > 0)
    ledger.note("no_time",
                "No column is taken as the time, so the rows are taken to be in time order. Name "
                "one with ⟦--time⟧, or pass ⟦--unordered⟧ if their order means nothing.");
}

void doubtful_timing(Table& table, const Recipe& recipe) {
  Ledger& ledger = table.ledger;
  if (recipe.has_leads) {
    lead_units(table.timelines, recipe.keys[kIssued].front(), ledger);
  } else if (!table.timelines.are_comparable) {
    if (recipe.has(kIssued) && recipe.has(kTime) && recipe.keys[kIssued] != recipe.keys[kTime])
      ledger.note("issue_times_unchecked",
                  "The times of ⟦--issued⟧ cannot be compared with the events' times, so it was "
                  "not checked that each forecast came before its outcome.");
    if (ledger.repeats > 0 && recipe.keep == Keep::kFirst && recipe.lead == 1 &&
        recipe.order != Order::kNone)
      ledger.note(
          "lead_assumed",
          "The verdicts assume that each forecast was made after the outcomes of all earlier times "
          "were known. If the first forecasts were made further ahead, pass ⟦--lead⟧.");
  }
  if (recipe.lead > 1 && recipe.independent)
    ledger.warn("needless_independence",
                "With a ⟦--lead⟧ above 1 the rows are always weighted cautiously, so "
                "⟦--independent⟧ adds no evidence.");
  const bool grouped = table.groups.size() > 1 || recipe.one_of_groups;
  const bool is_part = grouped || (ledger.filtered > 0 && !recipe.hub);
  if (recipe.purpose == ReadFor::kVerdicts && is_part && count_ordered(table.dataset) > 0)
    ledger.note(
        "hidden_history",
        "The copy sees only the outcomes {}, so remembering the others counts as knowledge.",
        grouped ? "in each group" : "that ⟦--where⟧ kept");
}

}  // namespace forecheck::reading
