#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/knowledge_test.hpp"
#include "forecheck/stats/knowledge/rival.hpp"

namespace forecheck::amount {

struct Knowledge {
  double log_e = 0;
  std::size_t rows = 0;  ///< Those that were tested.
  Rival rival = Rival::kBaseRate;
  std::vector<Rival> tried = {};
  /// How the forecasts did best: their spread times this, and moved by so many of their own.
  double spread = 1;
  double shift = 0;
  /// At each time with a tested row, the weighted gain in log score on the strongest rival.
  std::vector<double> gains = {};
};

/// Cutting the line at a forecast's own quantiles makes it a forecast of categories, and universal
/// inference applies (Wasserman, Ramdas and Balakrishnan 2020): E is the forecaster's likelihood
/// for the cells that the outcomes fell in, over that of the best rival in hindsight. The numerator
/// is a mixture that forgives too much or too little confidence, and bias.
///
/// Once ln E is known to be below `floor`, no more rivals are fitted.
[[nodiscard]] Knowledge knowledge(const Contested& contested, Rung rung,
                                  double floor = -std::numeric_limits<double>::infinity());

}  // namespace forecheck::amount
