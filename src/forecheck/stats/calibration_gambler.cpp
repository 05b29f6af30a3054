#include "forecheck/stats/calibration_gambler.hpp"

#include <algorithm>
#include <cmath>

namespace forecheck {

void CalibrationGambler::Bets::settle(double payoff) {
  // The floor keeps a ruined stake clear of slow subnormal numbers, and able to recover.
  constexpr double kSmallestShare = 1e-250;
  const double growth = 1 + mean_stake * payoff;
  const double shrink = 1 / growth;
  double total = 0;
  double staked = 0;
  for (std::size_t j = 0; j < shares.size(); ++j) {
    const double lambda = kCalibrationBets[j].slope;
    shares[j] = std::max(kSmallestShare, shares[j] * (1 + lambda * payoff) * shrink);
    total += shares[j];
    staked += shares[j] * lambda;
  }
  mean_stake = staked / total;
  log_wealth += std::log(growth);
}

void CalibrationGambler::observe(double p, Outcome outcome) {
  const double residual = outcome - p;
  const std::size_t bin = bin_of(p);
  bias_.settle(residual);
  confidence_.settle((2 * p - 1) * residual);
  log_local_ += std::log(1 + bin_stakes_[bin] * residual);
  bins_[bin].settle(residual);
  bin_stakes_[bin] = bins_[bin].mean_stake / (1 + std::exp(-bins_[bin].log_wealth));

  const std::array terms = {bias_.log_wealth, confidence_.log_wealth, log_local_};
  const double largest = std::ranges::max(terms);
  double total = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) total += shares_[i] = std::exp(terms[i] - largest);
  for (double& share : shares_) share /= total;
  log_e_ = largest + std::log(total / 3);
}

}  // namespace forecheck
