#include <algorithm>
#include <cmath>

#include "forecheck/stats/calibration/calibration_bets.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

// At the stake s, a bet's log payoff is s (y - p) - p (1 - p) c(p, s). That c is a second divided
// difference in p of ln(1 - p + p e^s), whose second derivative is monotone, so it is least at an
// end of any range. Sums of y - p and of p (1 - p) in each bin therefore bound every bet.
namespace forecheck {
namespace {

using ByStakes = std::array<double, kCalibrationStakes>;

double cost_at(double p, double stake) {
  if (p == 1) return cost_at(0, -stake);
  if (p == 0) return std::expm1(stake) - stake;
  return (std::log1p(p * std::expm1(stake)) - p * stake) / (p * (1 - p));
}

struct LeastCosts {
  ByStakes stakes{};
  /// In each bin, and last over all forecasts. Bets on confidence have that one, times g squared.
  std::array<ByStakes, kOddsBins + 1> costs{};
  std::array<std::uint8_t, 501> bins{};  ///< Up to 1/2, by thousandths, at which the cuts fall.

  LeastCosts() {
    std::array<double, kOddsBins + 1> edges{};
    std::ranges::copy(kOddsCuts, edges.begin() + 1);
    edges[kOddsBins / 2] = 0.5;
    for (std::size_t i = 0; i < kOddsBins / 2; ++i) edges[kOddsBins - i] = 1 - edges[i];
    for (std::size_t j = 0; j < stakes.size(); ++j) {
      stakes[j] = std::log(odds_ratios_at(0.5)[j]);
      for (std::size_t bin = 0; bin < kOddsBins; ++bin)
        costs[bin][j] =
            std::min(cost_at(edges[bin], stakes[j]), cost_at(edges[bin + 1], stakes[j]));
      costs.back()[j] = cost_at(0, -std::abs(stakes[j]));
    }
    for (std::size_t i = 0; i < bins.size(); ++i)
      bins[i] =
          static_cast<std::uint8_t>(odds_bin_of(std::min(0.499, static_cast<double>(i) / 1000)));
  }
};

}  // namespace

double calibration_bound(const BinaryRows& rows) {
  constexpr double kRounding = 1e-6;
  static const LeastCosts least;
  struct Sums {
    double residual = 0;
    double variance = 0;
  };
  // Two sets, since neighbouring rows often share a bin, and would wait for each other.
  std::array<std::array<Sums, kOddsBins>, 2> in_bins{};
  Sums tilted;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const double p = rows.forecasts[row];
    if (is_certain(p)) return HUGE_VAL;
    const std::size_t low = least.bins[static_cast<int>(1000 * (std::min(p, 1 - p) + kBinTie))];
    const Sums own{rows.outcomes[row] - p, p * (1 - p)};
    Sums& bin = in_bins[row % 2][p + kBinTie < 0.5 ? low : kOddsBins - 1 - low];
    bin = {bin.residual + own.residual, bin.variance + own.variance};
    const double g = leaning_at(p);
    tilted = {tilted.residual + g * own.residual, tilted.variance + g * g * own.variance};
  }
  const auto logs_of = [&](const Sums& sums, std::size_t bin) {
    ByStakes logs{};
    for (std::size_t j = 0; j < logs.size(); ++j)
      logs[j] = least.stakes[j] * sums.residual - least.costs[bin][j] * sums.variance;
    return logs;
  };
  const auto mean_exp = [](const ByStakes& logs) { return std::exp(log_mean_exp(logs)); };
  ByStakes bias{};
  double product = 1;
  for (std::size_t bin = 0; bin < kOddsBins; ++bin) {
    const Sums sums{in_bins[0][bin].residual + in_bins[1][bin].residual,
                    in_bins[0][bin].variance + in_bins[1][bin].variance};
    if (sums.variance == 0) continue;
    const ByStakes logs = logs_of(sums, bin);
    std::ranges::transform(bias, logs, bias.begin(), std::plus());
    product *= (1 + mean_exp(logs)) / 2;
  }
  return std::log((5 * (mean_exp(bias) + mean_exp(logs_of(tilted, kOddsBins)) + product) + 1) /
                  16) +
         kRounding;
}

}  // namespace forecheck
