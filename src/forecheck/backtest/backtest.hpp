#pragma once

#include "forecheck/backtest/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/backtest.hpp"

namespace forecheck {

/// Throws InputError if the options are wrong, whatever the record.
void validate(const BacktestOptions& options);

/// The panels' attributes are the grade and then the cohort, of those that the options name.
[[nodiscard]] BacktestResult backtest_dataset(const Dataset& dataset,
                                              const BacktestOptions& options,
                                              const Progress& progress = {});

}  // namespace forecheck
