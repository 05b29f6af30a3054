#pragma once

#include <cstddef>

#include "forecheck/audit/compare/result.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/options/audit.hpp"

namespace forecheck {

/// Over all groups: as many as 1,000 forecasters make.
inline constexpr std::size_t kMostPairs = 500'000;

/// Compares every two forecasters of each group on their shared events, with e-BH across all the
/// ordered pairs. A baseline is one more forecaster.
[[nodiscard]] CompareResult compare_dataset(const Dataset& dataset, const CompareOptions& options,
                                            const Progress& progress = {});

}  // namespace forecheck
