#pragma once

#include <span>
#include <string>
#include <vector>

#include "forecheck/backtest/lights.hpp"

// What a backtest may require: something of every cell, by name, or else a condition on figures.
namespace forecheck {

/// Throws InputError if it is neither.
void validate_gate(const std::string& gate, const Lights& lights);

/// How many cells with a default fail by Holm's method.
[[nodiscard]] std::size_t count_too_low(std::span<const GradeRow> cells, double level,
                                        double (*p_value)(const GradeRow&));

struct Loans {
  Record record;  ///< Its segments are the cells.
  std::span<const RowIndex> cohorts;
  std::vector<DefaultCount> by_cohort;
  bool share_shocks;  ///< Each cohort is then one round. With none, so is the whole.
};

/// For each gate that is not met, words that follow the forecaster's name. `rows` are the cells and
/// the totals, with that of all the loans last.
[[nodiscard]] std::vector<std::string> unmet_gates(std::span<const std::string> gates,
                                                   std::span<const GradeRow> rows,
                                                   const Loans& loans, const Lights& lights);

}  // namespace forecheck
