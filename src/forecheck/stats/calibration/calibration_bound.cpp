#include <algorithm>
#include <cmath>
#include <cstdint>

#include "forecheck/stats/calibration/calibration_bets.hpp"

// It keeps arrays of vectors, which vectors of no fixed size cannot form.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/calibration/calibration_bound.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// At the stake s, a bet's log payoff is s (y - p) - p (1 - p) c(p, s). That c is a second divided
// difference in p of ln(1 - p + p e^s), whose second derivative is monotone, so it is least at an
// end of any range. Sums of y - p and of p (1 - p) in each bin therefore bound every bet.
HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using ByStakes = std::array<double, kCalibrationStakes>;

/// A forecast that is nearer than this to 0 or 1 would be lost in the sums' rounding.
constexpr double kLeastChance = 1e-7;

constexpr auto kEdges = [] {
  std::array<double, kOddsBins + 1> edges{};
  std::ranges::copy(kOddsCuts, edges.begin() + 1);
  edges[kOddsBins / 2] = 0.5;
  for (std::size_t i = 0; i < kOddsBins / 2; ++i) edges[kOddsBins - i] = 1 - edges[i];
  return edges;
}();

double cost_at(double p, double stake) {
  if (p == 1) return cost_at(0, -stake);
  if (p == 0) return std::expm1(stake) - stake;
  return (std::log1p(p * std::expm1(stake)) - p * stake) / (p * (1 - p));
}

struct LeastCosts {
  ByStakes stakes{};
  /// In each bin, and last over all forecasts. Bets on confidence have that one, times g squared.
  std::array<ByStakes, kOddsBins + 1> costs{};

  LeastCosts() {
    for (std::size_t j = 0; j < stakes.size(); ++j) {
      const double stake = stakes[j] = std::log(odds_ratios_at(0.5)[j]);
      for (std::size_t bin = 0; bin < kOddsBins; ++bin)
        costs[bin][j] = std::min(cost_at(kEdges[bin], stake), cost_at(kEdges[bin + 1], stake));
      costs.back()[j] = cost_at(0, -std::abs(stake));
    }
  }
};

/// No less than the mean of their exponentials, since e^x <= (1 - x / 64)^-64.
double mean_exp(ByStakes logs) {
  double sum = 0;
  for (double& value : logs) value = 1 / std::max(0.0, 1 - value / 64);
  for (int i = 0; i < 6; ++i) std::ranges::transform(logs, logs, logs.begin(), std::multiplies());
  for (const double value : logs) sum += value;
  return sum / kCalibrationStakes;
}

double bound_kernel(const BinaryRows& rows) {
  using Tag = hn::CappedTag<double, 8>;
  const Tag tag;
  const auto one = hn::Set(tag, 1);
  // Over each bin and those above it, and last over all the rows, tilted by g.
  hn::Vec<Tag> residuals[kOddsBins + 1];
  hn::Vec<Tag> variances[kOddsBins + 1];
  for (std::size_t k = 0; k <= kOddsBins; ++k) residuals[k] = variances[k] = hn::Zero(tag);
  const std::size_t lanes = hn::Lanes(tag);
  for (std::size_t next = 0; next < rows.size(); next += lanes) {
    const std::size_t row = std::min(next, rows.size() - lanes);  // The last may overlap.
    const auto is_new = hn::Not(hn::FirstN(tag, next - row));
    const auto narrow = hn::LoadU(hn::Rebind<Outcome, Tag>(), &rows.outcomes[row]);
    const auto y = hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), narrow));
    const auto p = hn::LoadU(tag, &rows.forecasts[row]);
    const auto variance = hn::Mul(p, hn::Sub(one, p));
    if (!hn::AllTrue(tag, hn::Gt(variance, hn::Set(tag, kLeastChance)))) return HUGE_VAL;
    const auto r = hn::IfThenElseZero(is_new, hn::Sub(y, p));
    const auto v = hn::IfThenElseZero(is_new, variance);
#pragma GCC unroll 14
    for (std::size_t k = 0; k < kOddsBins; ++k) {
      const auto is_in =
          hn::Ge(p, hn::Set(tag, kEdges[k] + (2 * k > kOddsBins ? kBinTie : -kBinTie)));
      residuals[k] = hn::IfThenElse(is_in, hn::Add(residuals[k], r), residuals[k]);
      variances[k] = hn::IfThenElse(is_in, hn::Add(variances[k], v), variances[k]);
    }
    const auto index = hn::Floor(hn::MulAdd(p, hn::Set(tag, 2 * kLeanings), hn::Set(tag, 0.5)));
    const auto g = hn::MulSub(index, hn::Set(tag, 1.0 / kLeanings), one);
    residuals[kOddsBins] = hn::MulAdd(g, r, residuals[kOddsBins]);
    variances[kOddsBins] = hn::MulAdd(hn::Mul(g, g), v, variances[kOddsBins]);
  }

  static const LeastCosts least;
  ByStakes bias{};
  double product = 1;
  double confidence = 0;
  for (std::size_t k = 0; k <= kOddsBins; ++k) {
    const auto in_bin = [&](const hn::Vec<Tag>* from) HWY_ATTR {
      return hn::GetLane(
          hn::SumOfLanes(tag, k + 1 < kOddsBins ? hn::Sub(from[k], from[k + 1]) : from[k]));
    };
    const double variance = in_bin(variances);
    if (k < kOddsBins && variance < kLeastChance / 2) continue;
    const double residual = in_bin(residuals);
    ByStakes logs{};
    for (std::size_t j = 0; j < logs.size(); ++j)
      logs[j] = least.stakes[j] * residual - least.costs[k][j] * variance;
    if (k == kOddsBins) {
      confidence = mean_exp(logs);
    } else {
      std::ranges::transform(bias, logs, bias.begin(), std::plus());
      product *= (1 + mean_exp(logs)) / 2;
    }
  }
  constexpr double kRounding = 1e-6;
  return std::log((5 * (mean_exp(bias) + confidence + product) + 1) / 16) + kRounding;
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(bound_kernel);

double calibration_bound(const BinaryRows& rows) {
  return rows.size() < 8 ? HUGE_VAL : HWY_DYNAMIC_DISPATCH(bound_kernel)(rows);
}

}  // namespace forecheck
#endif
