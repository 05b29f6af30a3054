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

/// The first says what the lights mean.
[[nodiscard]] std::vector<std::string> assumption_sentences(const BacktestResult& result);

/// Each cohort's cells and then its total, then each grade's total, and last the whole.
[[nodiscard]] std::vector<const GradeRow*> rows_in_order(const GradeTable& table);

}  // namespace forecheck::report
