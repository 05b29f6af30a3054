#pragma once

#include <vector>

#include "forecheck/stats/knowledge/contested.hpp"
#include "forecheck/stats/knowledge/rival.hpp"

namespace forecheck {

struct Search {
  std::vector<Rival> tried;
  /// The best rival who goes by the baseline or the series, and by no calendar, if that one
  /// counted.
  RivalFit plainest;
  RivalFit clearest;  ///< The best of those that counted in full.
};

/// The best of `counted`, the rivals that always count, and of the regressions.
///
/// Recalibrations of the baseline always count. A pattern, such as a season, counts only if it
/// beats those rivals by more than fitting it to noise would: counting them all would be exact, but
/// would hide a good forecaster on a short record.
[[nodiscard]] RivalFit fit_patterns(const Contested& rows, RivalFit counted, Search& search);

}  // namespace forecheck
