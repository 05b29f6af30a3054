#pragma once

#include <optional>
#include <string>
#include <vector>

#include "forecheck/audit/grades/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck {

struct BacktestOptions {
  std::string grade = {};
  std::string cohort = {};
  std::optional<double> correlation = {};  ///< Of the obligors' assets, within a cohort.
  double level = kDefaultLevel;
  std::vector<std::string> require = {};
};

/// Throws InputError if the options are wrong, whatever the record.
void validate(const BacktestOptions& options);

/// The panels' attributes are the grade and then the cohort, of those that the options name.
[[nodiscard]] BacktestResult backtest_dataset(const Dataset& dataset,
                                              const BacktestOptions& options,
                                              const Progress& progress = {});

}  // namespace forecheck
