#pragma once

#include "forecheck/compare/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/compare.hpp"

namespace forecheck {

/// Ranks the forecasters of each group, and compares them in pairs on their shared events, with
/// e-BH across all the ordered pairs. A baseline is one more forecaster.
[[nodiscard]] CompareResult compare_dataset(const Dataset& given, const CompareOptions& options,
                                            const Progress& progress = {});

}  // namespace forecheck
