#include "forecheck/forecasters/defensive.hpp"

namespace forecheck {

Hedge Defensive::choose() const {
  if (gambler_.stake(0) <= 0) return {0, 0};
  if (gambler_.stake(1) >= 0) return {1, 1};
  // The gambler's expected gain is at most the width left, a day: 10^-6.
  constexpr int kBisections = 20;
  double low = 0;
  double high = 1;
  for (int i = 0; i < kBisections; ++i) {
    const double middle = (low + high) / 2;
    (gambler_.stake(middle) > 0 ? low : high) = middle;
  }
  return Hedge::across(low, gambler_.stake(low), high, gambler_.stake(high));
}

}  // namespace forecheck
