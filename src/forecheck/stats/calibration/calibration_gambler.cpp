#include "forecheck/stats/calibration/calibration_gambler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace forecheck {
namespace {

/// Keeps a ruined stake clear of slow subnormal numbers, and able to recover.
constexpr double kLeastWealth = 1e-200;

/// A bet on the odds pays 1 + rate (y - p). Those on bias come first.
std::array<double, 2 * kCalibrationStakes> rates_at(double p) noexcept {
  const OddsRatios& thetas = odds_ratios_at(p);
  std::array<double, 2 * kCalibrationStakes> rates;
  for (std::size_t j = 0; j < rates.size(); ++j) {
    rates[j] = (thetas[j] - 1) / (1 + (thetas[j] - 1) * p);
  }
  return rates;
}

}  // namespace

CalibrationGambler::CalibrationGambler() : local_(1.0 / 3) {
  bias_.fill(local_ / kCalibrationStakes);
  confidence_ = bias_;
  for (Bin& bin : bins_) bin.shares.fill(0.5 / kCalibrationStakes);
}

double CalibrationGambler::stake(double p) const noexcept {
  const auto rates = rates_at(p);
  const Stakes& shares = bins_[odds_bin_of(p)].shares;
  Stakes staked;
  for (std::size_t j = 0; j < staked.size(); ++j) {
    staked[j] =
        (bias_[j] + local_ * shares[j]) * rates[j] + confidence_[j] * rates[kCalibrationStakes + j];
  }
  return std::reduce(staked.begin(), staked.end());
}

void CalibrationGambler::observe(double p, Outcome outcome) {
  const auto rates = rates_at(p);
  Bin& bin = bins_[odds_bin_of(p)];
  for (std::size_t j = 0; j < kCalibrationStakes; ++j) {
    const double payoff = 1 + rates[j] * (outcome - p);
    bias_[j] = bias_[j] * payoff + kLeastWealth;
    bin.shares[j] = bin.shares[j] * payoff + kLeastWealth;
    confidence_[j] =
        confidence_[j] * (1 + rates[kCalibrationStakes + j] * (outcome - p)) + kLeastWealth;
  }
  const double growth = std::reduce(bin.shares.begin(), bin.shares.end(), bin.idle);
  for (double& share : bin.shares) share *= 1 / growth;
  bin.idle = bin.idle / growth + kLeastWealth;
  local_ = local_ * growth + kLeastWealth;

  constexpr double kRich = 1e50;
  if (std::max({local_, std::ranges::max(bias_), std::ranges::max(confidence_)}) < kRich) return;
  log_scale_ += std::log(kRich);
  local_ /= kRich;
  for (double& wealth : bias_) wealth /= kRich;
  for (double& wealth : confidence_) wealth /= kRich;
}

double CalibrationGambler::log_e() const noexcept {
  const double wealth = std::reduce(bias_.begin(), bias_.end(), local_) +
                        std::reduce(confidence_.begin(), confidence_.end());
  return log_scale_ + std::log((15 * wealth + std::exp(-log_scale_)) / 16);
}

}  // namespace forecheck
