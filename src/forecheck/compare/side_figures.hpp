#pragma once

#include "forecheck/compare/pair_test.hpp"

namespace forecheck {

/// Adds what hubs and backtests publish beside the score of a contest. Any other is left as it is.
void add_side_figures(Contest& contest, const Dataset& dataset, const PairTest& pair_test,
                      const CompareOptions& options);

}  // namespace forecheck
