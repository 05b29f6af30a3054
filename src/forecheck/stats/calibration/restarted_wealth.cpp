#include "forecheck/stats/calibration/restarted_wealth.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

void RestartedWealth::rescale(bool at_start_of_step) noexcept {
  constexpr double kWide = 1e60;
  constexpr double kVast = 600;  // Beside e^600, a new gambler is nothing.
  factors = 0;
  sunk = false;
  for (std::size_t j = 0; j < kLargerStakes; ++j) {
    if (scale[j] == 0 && wealth[j] < kWide && wealth[j] > 1 / kWide) continue;
    const double log = scale[j] + std::log(wealth[j]);
    scale[j] = at_start_of_step ? std::max(log, 0.0) : log;
    wealth[j] = std::exp(log - scale[j]);
    unit[j] = std::abs(scale[j]) < kVast ? std::exp(-scale[j]) : 0;
    sunk = sunk || scale[j] < 0;
  }
}

double RestartedWealth::log_mean() const noexcept {
  const double most = std::max(0.0, std::ranges::max(scale));
  const auto shrunk = [&](double log) { return log == most ? 1 : std::exp(log - most); };
  double sum = 0;
  for (std::size_t j = 0; j < kLargerStakes; ++j) sum += wealth[j] * shrunk(scale[j]);
  return most + std::log(sum / kLargerStakes + (1 - started) * shrunk(0));
}

std::size_t RestartedWealth::richest() const noexcept {
  ByStake logs{};
  for (std::size_t j = 0; j < kLargerStakes; ++j) logs[j] = scale[j] + std::log(wealth[j]);
  return std::ranges::max_element(logs) - logs.begin();
}

}  // namespace forecheck
