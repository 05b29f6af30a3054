#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "forecheck/backtest/result.hpp"
#include "forecheck/document/document.hpp"

// What a backtest's document, JSON and CSV share.

namespace forecheck::report {

[[nodiscard]] inline const char* name_of(Light light) {
  return std::array{"green", "amber", "red"}.at(static_cast<std::size_t>(light));
}

[[nodiscard]] inline double observed_rate(const DefaultCount& count) {
  return static_cast<double>(count.observed) / static_cast<double>(count.rows);
}

[[nodiscard]] inline std::size_t count_lights(const GradeTable& table, Light light) {
  return std::ranges::count(table.cells, light, &GradeRow::light);
}

/// Each cohort's cells and then its total, then each grade's total, and last the whole.
[[nodiscard]] std::vector<const GradeRow*> rows_in_order(const GradeTable& table);

/// A grade's or a cohort's name, or "all".
[[nodiscard]] std::string part_name(const std::vector<std::string>& names,
                                    std::optional<std::size_t> index);

/// For the page: the lights at a glance, and each grade's and cohort's rate against its PD.
void add_grade_charts(const GradeTable& table, const BacktestResult& result,
                      const std::string& prefix, Document& document);

[[nodiscard]] Cell light_cell(const GradeRow& row);

}  // namespace forecheck::report
