#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "forecheck/document/numbers.hpp"
#include "forecheck/report/backtest/parts.hpp"

namespace forecheck::report {
namespace {

constexpr std::size_t kMostPartsCharted = 40;

Table matrix_of_lights(const GradeTable& of) {
  constexpr std::size_t kMostInWords = 8;
  const bool is_wide = of.grades.size() > kMostInWords;
  Table table{.look = is_wide ? Table::Look::kSmallTiles : Table::Look::kTiles};
  table.add("cohort", of.cohorts, [](const std::string& name) { return short_name(name); });
  for (const std::string& grade : of.grades)
    table.columns.push_back({short_name(grade), std::vector<Cell>(of.cohorts.size())});
  for (const GradeRow& row : of.cells) {
    Cell& cell = table.columns[*row.grade + 1].cells[*row.cohort] = light_cell(row);
    if (is_wide) cell.text.resize(1);
  }
  return table;
}

/// On log odds, where a rate of 0 or 1 lies on the frame.
Chart rates_chart(const char* part, const std::vector<std::string>& names,
                  std::span<const GradeRow> rows, std::optional<std::size_t> GradeRow::* index,
                  double level) {
  constexpr double kLeast = 1e-7;
  double least = 0.5;
  double most = kLeast;
  for (const GradeRow& row : rows) {
    for (const double p : {row.count.pd(), row.rate.lower, row.rate.upper}) {
      if (p > 0) least = std::min(least, p);
      most = std::max(most, p);
    }
  }
  least = std::max(least / 2, kLeast);
  most = std::min({std::max(1.5 * most, 20 * least), (1 + most) / 2, 1 - kLeast});
  const auto place = [&](double p) {
    p = std::clamp(p, least, most);
    return std::log(p / (1 - p));
  };
  Axis parts{part};
  Trace seen{"rate seen", Mark::kDots, Ink::kBlue};
  Trace pds{"mean PD", Mark::kDots, Ink::kVermilion};
  Trace ranges{confidence_text(level) + " interval", Mark::kRanges, Ink::kGrey};
  for (const GradeRow& row : rows) {
    const double y = parts.add_name(part_name(names, row.*index));
    seen.points.push_back(
        {place(observed_rate(row.count)), y, row.count.observed == 0 ? "no default" : ""});
    pds.points.push_back({place(row.count.pd()), y});
    ranges.add_range({place(row.rate.lower), y}, {place(row.rate.upper), y});
  }
  return {std::string("By ") + part,
          log_odds_axis("Default rate", least, most),
          parts,
          {seen, pds, ranges}};
}

}  // namespace

void add_grade_charts(const GradeTable& table, const BacktestResult& result,
                      const std::string& prefix, Document& document) {
  const bool fits_grades = table.grades.size() <= kMostPartsCharted;
  const bool fits_cohorts = table.cohorts.size() > 1 && table.cohorts.size() <= kMostPartsCharted;
  if (fits_grades && fits_cohorts)
    document.detail(prefix + "The lights at a glance").add(matrix_of_lights(table));
  Charts charts{
      "A PD to the left of its bar is lower than the defaults suggest, and one to the right is "
      "higher. The bars assume independent defaults. A rate of 0 lies on the frame."};
  if (fits_grades) {
    charts.each.push_back(rates_chart("grade", table.grades,
                                      table.cohorts.empty() ? table.cells : table.grade_totals,
                                      &GradeRow::grade, result.level));
  }
  if (fits_cohorts) {
    charts.each.push_back(
        rates_chart("cohort", table.cohorts, table.cohort_totals, &GradeRow::cohort, result.level));
  }
  if (!charts.each.empty())
    document.detail(prefix + "Do the defaults match the PDs?").add(std::move(charts));
}

}  // namespace forecheck::report
