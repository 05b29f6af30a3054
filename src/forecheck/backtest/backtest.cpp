#include "forecheck/backtest/backtest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "forecheck/audit/entries.hpp"
#include "forecheck/audit/score.hpp"
#include "forecheck/backtest/gates.hpp"
#include "forecheck/backtest/grading.hpp"
#include "forecheck/core/arguments.hpp"
#include "forecheck/core/parallel.hpp"
#include "forecheck/core/text.hpp"
#include "forecheck/stats/rounds/rounds.hpp"
#include "forecheck/stats/scores/delong.hpp"

namespace forecheck {
namespace {

/// To two digits, so that the figure that is printed is the one that was tried.
double rounded_up(double value) {
  const double scale = std::pow(10, 1 - std::floor(std::log10(value)));
  return std::ceil(value * scale - 1e-9) / scale;
}

/// One model's loans, each in a grade and a cohort.
class Portfolio {
 public:
  Portfolio(const Record& record, std::span<const RowIndex> grades,
            std::span<const RowIndex> cohorts)
      : record_{record.kind,
                record.outcomes,
                record.forecasts,
                {},
                {.weights = record.frame.weights,
                 .timing = {.ordered = false, .counted = record.frame.timing.counted}}},
        cohorts_(cohorts),
        cell_of_row_(record.rows()) {
    constexpr std::size_t kMostCells = 20'000;
    const auto key = [&](std::size_t row) {
      return std::pair(cohorts.empty() ? 0 : cohorts[row], grades.empty() ? 0 : grades[row]);
    };
    std::map<std::pair<RowIndex, RowIndex>, RowIndex> places;
    for (std::size_t row = 0; row < record.rows(); ++row) {
      places.try_emplace(key(row));
      if (places.size() <= kMostCells) continue;
      throw InputError("the grades and cohorts make over " + with_commas(kMostCells) + " cells",
                       "Name columns with fewer values, such as a year in place of a date. "
                       "Without ⟦--grade⟧, the PDs are put in bins.");
    }
    for (auto& [cohort_and_grade, place] : places) {
      place = static_cast<RowIndex>(cells.size());
      cells.push_back({cohort_and_grade.second, cohort_and_grade.first});
      if (cohorts.empty()) cells.back().cohort.reset();
    }
    for (std::size_t row = 0; row < record.rows(); ++row) {
      cell_of_row_[row] = places[key(row)];
      cells[cell_of_row_[row]].count.add(record.forecasts[row], record.outcomes[row],
                                         record.trials(row));
    }
    add_totals();
  }

  void judge(const Lights& lights) {
    parallel_for(cells.size(), [&](std::size_t i) { lights.judge(cells[i]); });
    for (GradeRow& row : cohort_totals) lights.judge(row);
    lights.judge(total, by_cohort());
    parallel_for(grade_totals.size(), [&](std::size_t grade) {
      std::vector<DefaultCount> parts(cohort_totals.size());
      for (const GradeRow& cell : cells) {
        if (cell.grade == grade) parts[*cell.cohort] = cell.count;
      }
      lights.judge(grade_totals[grade], parts);
    });
  }

  /// Once judged: the cells, and then the totals, with that of all the loans last. A model can be
  /// too low overall though no one cell shows it.
  [[nodiscard]] std::vector<GradeRow> all_rows() const {
    std::vector<GradeRow> rows = cells;
    rows.insert(rows.end(), cohort_totals.begin(), cohort_totals.end());
    rows.insert(rows.end(), grade_totals.begin(), grade_totals.end());
    rows.push_back(total);
    return rows;
  }

  [[nodiscard]] std::vector<std::string> unmet(std::span<const std::string> gates,
                                               const Lights& lights) const {
    const bool as_rounds = lights.correlation || cohort_totals.size() >= kFewestRounds;
    Record by_cell = record_;
    by_cell.frame.segments = cell_of_row_;
    return unmet_gates(
        gates, all_rows(),
        {by_cell, as_rounds ? cohorts_ : std::span<const RowIndex>(), by_cohort(), as_rounds},
        lights);
  }

  std::vector<GradeRow> cells;
  std::vector<GradeRow> cohort_totals;
  std::vector<GradeRow> grade_totals;
  GradeRow total;

 private:
  [[nodiscard]] std::vector<DefaultCount> by_cohort() const {
    std::vector<DefaultCount> counts(std::max<std::size_t>(1, cohort_totals.size()), total.count);
    std::ranges::transform(cohort_totals, counts.begin(), &GradeRow::count);
    return counts;
  }

  void add_totals() {
    const auto add = [](std::vector<GradeRow>& totals, std::size_t index,
                        const GradeRow& cell) -> GradeRow& {
      totals.resize(std::max(totals.size(), index + 1));
      totals[index].count.merge(cell.count);
      return totals[index];
    };
    for (const GradeRow& cell : cells) {
      total.count.merge(cell.count);
      if (!cell.cohort) continue;
      add(cohort_totals, *cell.cohort, cell).cohort = cell.cohort;
      add(grade_totals, *cell.grade, cell).grade = cell.grade;
    }
  }

  Record record_;
  std::span<const RowIndex> cohorts_;
  std::vector<RowIndex> cell_of_row_;
};

class Backtester {
 public:
  Backtester(const Entry& entry, Kind kind, const BacktestOptions& options)
      : entry_(entry, kind), options_(options), lights_{options.level, options.correlation} {
    const std::span<const RowIndex> events = entry_.placed_in(nullptr).rows;
    const std::vector<Attribute>& columns = entry.panel->attributes;
    if (record().rows() == 0) return;
    grades_ = in_order_of_risk(options.grade.empty() ? partition_by_pd(record().forecasts)
                                                     : partition_by(columns.front(), events),
                               record());
    if (!options.cohort.empty()) cohorts_ = in_order_of_year(partition_by(columns.back(), events));
    lights_.cohorts_a_year = cohorts_a_year(cohorts_);
  }

  [[nodiscard]] const Record& record() const { return entry_.view(); }

  /// Returns the requirements that are not met.
  std::vector<std::string> fill(GradeTable& table, const Progress& progress) const {
    Portfolio own(record(), grades_.part_of_row, cohorts_.part_of_row);
    own.judge(lights_);
    table.grades = grades_.names;
    table.cohorts = cohorts_.names;
    table.cells = own.cells;
    table.cohort_totals = own.cohort_totals;
    table.grade_totals = own.grade_totals;
    table.total = own.total;
    table.too_low = count_too_low(table.cells, options_.level, [](const GradeRow& cell) {
      return cell.vasicek_p.value_or(cell.binomial_p);
    });

    add_aucs(table);
    add_chances(table, progress);
    table.inflated = inflated(own);
    table.single_grade = single_grade(table);
    return own.unmet(options_.require, lights_);
  }

 private:
  void add_aucs(GradeTable& table) const {
    const auto add = [&](GradeRow& row, const BinaryRows& loans) {
      const std::optional<AucEstimate> auc = delong_auc(RankedRows(loans));
      if (!auc) return;
      row.auc = auc->value;
      row.auc_interval = auc->interval(options_.level);
    };
    add(table.total, {record().forecasts, record().outcomes, record().frame.weights});
    std::vector<std::vector<RowIndex>> each(table.cohorts.size());
    for (RowIndex row = 0; row < cohorts_.part_of_row.size(); ++row)
      each[cohorts_.part_of_row[row]].push_back(row);
    for (std::size_t i = 0; i < each.size(); ++i) {
      const OwnedRecord own = gather_rows(record(), each[i]);
      add(table.cohort_totals[i], {own.forecasts, own.outcomes, own.frame.weights});
    }
  }

  void add_chances(GradeTable& table, const Progress& progress) const {
    std::vector<std::pair<double, double>> chances(table.cells.size());
    std::atomic<std::size_t> done = 0;
    parallel_for(chances.size(), [&](std::size_t i) {
      progress.update("Backtesting", done++, chances.size());
      chances[i] = {lights_.chance_of(Light::kAmber, table.cells[i].count),
                    lights_.chance_of(Light::kRed, table.cells[i].count)};
    });
    for (const auto& [amber_or_red, red] : chances) {
      table.amber_by_chance += amber_or_red - red;
      table.red_by_chance += red;
    }
  }

  /// Raises `value` until pd_of(own PD, value) is all green.
  [[nodiscard]] GreenDecoy first_green(double value, std::span<const RowIndex> grades,
                                       const auto& pd_of) const {
    constexpr double kLargestValue = 1e6;
    std::vector<double> pds(record().rows());
    Record changed = record();
    changed.forecasts = pds;
    while ((value = rounded_up(value)) < kLargestValue) {
      std::ranges::transform(record().forecasts, pds.begin(),
                             [&](double pd) { return std::min(pd_of(pd, value), 1.0); });
      Portfolio decoy(changed, grades, cohorts_.part_of_row);
      decoy.judge(lights_);
      const auto is_green = [](const GradeRow& row) { return row.light == Light::kGreen; };
      if (std::ranges::all_of(decoy.all_rows(), is_green))
        return {value, decoy.unmet(options_.require, lights_).empty()};
      value *= 1.25;
    }
    return {};
  }

  /// Every PD times one factor, of at least 2, and capped at 1.
  [[nodiscard]] GreenDecoy inflated(const Portfolio& own) const {
    double factor = 2;
    for (const GradeRow& cell : own.all_rows()) {
      const double pd = cell.count.pd();
      if (cell.light == Light::kGreen) continue;
      if (pd == 0) return {};
      factor = std::max(factor, lights_.green_pd(cell.count, std::min(factor * pd, 1.0)) / pd);
    }
    return first_green(factor, grades_.part_of_row, std::multiplies());
  }

  /// One PD for every loan, which is no lower than the model's mean.
  [[nodiscard]] GreenDecoy single_grade(const GradeTable& table) const {
    double pd = std::max(table.total.count.pd(), 1e-9);
    pd = lights_.green_pd(table.total.count, pd);
    for (const GradeRow& cohort : table.cohort_totals) pd = lights_.green_pd(cohort.count, pd);
    return first_green(pd, {}, [](double /*own*/, double one) { return one; });
  }

  EntryRecord entry_;
  const BacktestOptions& options_;
  Lights lights_;
  Partition grades_;
  Partition cohorts_;
};

/// Whether loans are missing so many outcomes that those could hold a quarter more defaults.
bool lacks_outcomes(const Entry& entry, const DefaultCount& rated) {
  return 4 * entry.column->overdue > rated.observed && 10 * entry.column->overdue > rated.rows;
}

/// Returns whether the loans that have no PD defaulted so often that the table would mislead.
bool warn_of_odd_pds(const Entry& entry, const DefaultCount& rated, Diagnostics& diagnostics) {
  constexpr double kBeyondChance = 1e-3;
  if (rated.expected > 20 * static_cast<double>(rated.observed + 1)) {
    diagnostics.warn("far_too_high",
                     "The PDs of {} expect over 20 times the defaults that were seen. If they are "
                     "percentages, pass ⟦--percent⟧.",
                     quoted_name(entry.column->name, entry.panel->group));
  }
  const Record events = entry.panel->events({});
  DefaultCount all;
  for (std::size_t row = 0; row < events.rows(); ++row)
    all.add(0, events.outcomes[row], events.trials(row));
  DefaultCount unrated{all.rows - rated.rows, all.observed - rated.observed};
  if (unrated.rows == 0) return false;
  unrated.expected = static_cast<double>(unrated.rows) * static_cast<double>(all.observed) /
                     static_cast<double>(all.rows);
  const bool selected = binomial_p(unrated) < kBeyondChance;
  diagnostics.add(selected ? Severity::kDoubt : Severity::kWarning, "loans_without_pd",
                  "The table leaves out {} with no PD. The defaults among them number {}.{}",
                  count_of(unrated.rows, "loan"), with_commas(unrated.observed),
                  selected ? " That is far more than among the others, so no requirement is met. "
                             "Restore their PDs, or drop them knowingly with ⟦--where⟧."
                           : "");
  return selected;
}

}  // namespace

void validate(const BacktestOptions& options) {
  require_level(options.level);
  const auto is_correlation = [](double rho) { return rho >= 0 && rho < 1; };
  if (options.correlation && !is_correlation(*options.correlation)) {
    throw InputError(fmt::format("⟦--correlation⟧ is {}", *options.correlation),
                     "Give a number from 0 to below 1, such as 0.12.");
  }
  for (const std::string& gate : options.require)
    validate_gate(gate, {options.level, options.correlation});
}

BacktestResult backtest_dataset(const Dataset& dataset, const BacktestOptions& options,
                                const Progress& progress) {
  if (!dataset.kind.is_one_event()) {
    throw InputError("a backtest is for probabilities of one event, such as a default",
                     "Name that outcome with ⟦--happened⟧, or use `forecheck audit`.");
  }
  ScoreResult scored = score_dataset(dataset, progress);  // It warns of inverted PDs.
  BacktestResult result{std::move(scored.overview),    {},
                        std::move(scored.diagnostics), options.level,
                        options.correlation,           options.grade.empty(),
                        !options.require.empty()};
  for (const Entry& entry : entries_of(dataset)) {
    const std::size_t named = (options.grade.empty() ? 0 : 1) + (options.cohort.empty() ? 0 : 1);
    if (entry.panel->attributes.size() != named) {
      throw InputError("⟦--grade⟧ and ⟦--cohort⟧ take one column each",
                       "To have a table for each value of another column, use ⟦--by COL⟧.");
    }
    const std::string who = quoted_name(entry.column->name, entry.panel->group);
    GradeTable& table =
        result.tables.emplace_back(GradeTable{entry.column->name, entry.panel->group});
    const Backtester backtester(entry, dataset.kind, options);
    if (backtester.record().rows() == 0) {
      if (result.has_requirements) result.unmet.push_back(who + " has no row to judge.");
      continue;
    }
    for (const std::string& words : backtester.fill(table, progress))
      result.unmet.push_back(fmt::format("{} {}", who, words));
    if (warn_of_odd_pds(entry, table.total.count, result.diagnostics) && result.has_requirements)
      result.unmet.push_back(who + " has no PD for too many of the loans that defaulted.");
    if (result.has_requirements && lacks_outcomes(entry, table.total.count))
      result.unmet.push_back(who +
                             " has so many loans with no outcome that they could hide a fault.");
  }
  if (result.has_requirements && dataset.diagnostics.has(Severity::kDoubt))
    result.unmet.emplace_back(
        "The record is in doubt (see the warning), so no requirement is met.");
  return result;
}

}  // namespace forecheck
