#include "forecheck/stats/scores/stakes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace forecheck {

Returns returns_of(std::span<const double> forecast, std::span<const double> odds,
                   Outcome outcome) {
  constexpr double kTie = 1e-9;
  Returns returns;
  std::vector<std::pair<double, std::size_t>> by_value;  // What a stake of 1 is expected to pay.
  for (std::size_t k = 0; k < odds.size(); ++k) {
    if (std::isnan(odds[k])) continue;
    if (by_value.emplace_back(probability_of(forecast, k) * odds[k], k).first <= 1 + kTie) continue;
    ++returns.bets;
    returns.flat_profit += (k == outcome ? odds[k] : 0) - 1;
  }

  // Kelly backs the best outcomes for as long as their value exceeds the share that is held back.
  std::ranges::sort(by_value, std::greater());
  double held = 1;
  double chance_left = 1;
  double price_left = 1;
  double won = 0;
  for (const auto& [value, k] : by_value) {
    if (value <= held + kTie) break;
    chance_left -= probability_of(forecast, k);
    price_left -= 1 / odds[k];
    held = price_left > kTie ? std::max(chance_left, 0.0) / price_left : 0;
    if (k == outcome) won = value;
  }
  returns.kelly_factor = std::max(held, won);
  return returns;
}

}  // namespace forecheck
