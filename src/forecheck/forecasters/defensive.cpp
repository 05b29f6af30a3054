#include "forecheck/forecasters/defensive.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

Hedge Defensive::choose() const {
  struct Probe {
    double odds;
    double p;
    double stake;
  };
  const auto probe = [&](double odds) {
    constexpr double kLongestOdds = 1e6;
    odds = std::clamp(odds, 1 / kLongestOdds, kLongestOdds);
    const double p = odds / (1 + odds);
    return Probe{odds, p, gambler_.stake(p)};
  };
  Probe low = probe(odds_);
  Probe high = low;
  for (double stride = 1.03; (low.stake > 0) == (high.stake > 0); stride *= stride * stride) {
    const bool rises = high.stake > 0;
    (rises ? low : high) = rises ? high : low;
    (rises ? high : low) = probe(rises ? low.odds * stride : high.odds / stride);
    if (low.odds == high.odds) return {low.p, low.p};
  }
  // The gambler's expected gain, a day, is of the order of its stake times the width that is left.
  constexpr double kNarrow = 1.004;
  while (high.odds > kNarrow * low.odds) {
    const Probe middle = probe(std::sqrt(low.odds * high.odds));
    (middle.stake > 0 ? low : high) = middle;
  }
  return Hedge::across(low.p, low.stake, high.p, high.stake);
}

}  // namespace forecheck
