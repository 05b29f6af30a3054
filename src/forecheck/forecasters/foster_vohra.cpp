#include "forecheck/forecasters/foster_vohra.hpp"

#include <algorithm>
#include <cmath>

#include "forecheck/core/arguments.hpp"

namespace forecheck {

FosterVohra::FosterVohra(std::size_t grid)
    : grid_(require_between("grid", static_cast<double>(grid), 1, 10'000)), residuals_(grid + 1) {}

void FosterVohra::forget() { std::ranges::fill(residuals_, 0); }

void FosterVohra::learn(double forecast, Outcome outcome) {
  residuals_[std::lround(forecast * grid_)] += outcome - forecast;
}

Hedge FosterVohra::choose() const {
  // The sum at 0 is never negative and the sum at 1 never positive, so this stops.
  std::size_t low = 0;
  while (residuals_[low + 1] > 0) ++low;
  return Hedge::across(static_cast<double>(low) / grid_, residuals_[low],
                       static_cast<double>(low + 1) / grid_, residuals_[low + 1]);
}

}  // namespace forecheck
