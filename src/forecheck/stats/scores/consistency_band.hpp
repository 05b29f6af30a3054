#pragma once

#include <cstdint>
#include <vector>

#include "forecheck/stats/scores/ranked_rows.hpp"

namespace forecheck {

struct BandPoint {
  double forecast;
  double rows;
  double lower;
  double upper;
  double events = 0;  ///< Of `rows`, those on which the event happened.
};

/// Where the reliability curve would lie, at each point 90% of the time, if the forecasts were
/// the truth and rows independent (Dimitriadis, Gneiting and Jordan 2021). It redraws the
/// outcomes 200 times and refits. A point is a distinct forecast or, if there are over 1,000 of
/// those, a quantile cell. The rows must be unweighted.
[[nodiscard]] std::vector<BandPoint> consistency_band(const RankedRows& ranked, std::uint64_t seed);

}  // namespace forecheck
