#include "forecheck/stats/calibration/stability.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "forecheck/stats/calibration/restarted_wealth.hpp"
#include "forecheck/stats/numerics/log_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/calibration/stability.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;

/// The payoff less 1, at the stakes from `j`.
HWY_INLINE auto gain_of(const OddsBet& bet, std::size_t j) {
  const auto one = hn::Set(kTag, 1);
  const auto excess = hn::Sub(hn::LoadU(kTag, &(*bet.ratios)[j]), one);
  const auto p =
      hn::Add(hn::Set(kTag, bet.forecast), hn::CopySignToAbs(hn::Set(kTag, bet.slack), excess));
  return hn::Div(hn::Mul(excess, hn::Sub(hn::Set(kTag, bet.outcome), p)),
                 hn::MulAdd(excess, p, one));
}

template <class Gain>
HWY_INLINE void pay(RestartedWealth& account, double fresh, std::size_t j, Gain gain) {
  const auto staked = hn::MulAdd(hn::Set(kTag, fresh), hn::Load(kTag, &account.unit[j]),
                                 hn::Load(kTag, &account.wealth[j]));
  hn::Store(hn::MulAdd(staked, gain, staked), kTag, &account.wealth[j]);
}

HWY_INLINE void take_row(RestartedAccounts& accounts, const OddsBet bet, double prior) {
  RestartedWealth& bin = accounts[bet.bin];
  RestartedWealth& bias = accounts[Lean::kBias];
  RestartedWealth& confidence = accounts[Lean::kConfidence];
  const double for_bin = bin.open(prior);
  const double for_bias = bias.open(prior);
  const double for_confidence = confidence.open(prior);
  for (std::size_t j = 0; j < kLargerStakes; j += hn::Lanes(kTag)) {
    const auto gain = gain_of(bet, j);
    pay(bin, for_bin, j, gain);
    pay(bias, for_bias, j, gain);
    pay(confidence, for_confidence, j, gain_of(bet, kCalibrationStakes + j));
  }
}

/// The mean payoff over the bundle's rows, those outside a bin paying 1, raised to its weight.
HWY_INLINE void take_bundle(RestartedAccounts& accounts, const OddsBets& bets, const Bundle& bundle,
                            double prior) {
  const auto add = [](RestartedWealth& account, std::size_t j, auto gain) HWY_ATTR {
    hn::Store(hn::Add(hn::Load(kTag, &account.gains[j]), gain), kTag, &account.gains[j]);
  };
  unsigned touched = 1U << Lean::kBias | 1U << Lean::kConfidence;
  for (std::size_t row = bundle.begin; row < bundle.end; ++row) {
    const OddsBet bet = bets[row];
    touched |= 1U << bet.bin;
    for (std::size_t j = 0; j < kLargerStakes; j += hn::Lanes(kTag)) {
      add(accounts[bet.bin], j, gain_of(bet, j));
      add(accounts[Lean::kConfidence], j, gain_of(bet, kCalibrationStakes + j));
    }
  }
  const auto one = hn::Set(kTag, 1);
  const bool in_full = bundle.total_weight() > 1 - 1e-14;
  for (; touched != 0; touched &= touched - 1) {
    const std::size_t index = hwy::Num0BitsBelowLS1Bit_Nonzero32(touched);
    RestartedWealth& account = accounts[index];
    const double fresh = account.open(prior);
    for (std::size_t j = 0; j < kLargerStakes; j += hn::Lanes(kTag)) {
      const auto gains = hn::Load(kTag, &account.gains[j]);
      if (index < Lean::kBias) add(accounts[Lean::kBias], j, gains);
      hn::Store(hn::Zero(kTag), kTag, &account.gains[j]);
      auto gain = hn::Mul(gains, hn::Set(kTag, 1 / bundle.rows()));
      if (!in_full) {
        const auto log = hn::Log(kTag, hn::Add(one, gain));
        gain = hn::Sub(hn::Exp(kTag, hn::Mul(log, hn::Set(kTag, bundle.total_weight()))), one);
      }
      pay(account, fresh, j, gain);
    }
  }
}

void take_record(RestartedAccounts& accounts, const OddsBets& bets,
                 const StepWeights& step_weights) {
  constexpr std::size_t kAtOnce = 64;
  HWY_ALIGN std::array<double, kAtOnce> priors{};
  for (std::size_t first = 0; first < step_weights.size(); first += kAtOnce) {
    const std::size_t size = std::min(kAtOnce, step_weights.size() - first);
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      const std::size_t step = i < size ? step_weights[first + i].step : 0;
      priors[i] = static_cast<double>(step + 1) + std::numbers::e;
    }
    for (std::size_t i = 0; i < size; i += hn::Lanes(kTag)) {
      const auto one = hn::Set(kTag, 1);
      const auto left = hn::Div(one, hn::Log(kTag, hn::Load(kTag, &priors[i])));
      hn::Store(hn::Sub(one, left), kTag, &priors[i]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      const Bundle bundle = step_weights[first + i];
      if (step_weights.cautious()) {
        take_bundle(accounts, bets, bundle, priors[i]);
        continue;
      }
      for (std::size_t row = bundle.begin; row < bundle.end; ++row)
        take_row(accounts, bets[row], priors[i]);
    }
  }
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(take_record);

StabilityEvidence stability_evidence(const BinaryRows& rows, const StepWeights& step_weights) {
  RestartedAccounts accounts;
  HWY_DYNAMIC_DISPATCH(take_record)(accounts, OddsBets(rows), step_weights);
  std::array<double, std::tuple_size_v<RestartedAccounts>> terms{};
  for (std::size_t i = 0; i < terms.size(); ++i) {
    terms[i] = accounts[i].log_mean() - std::log(i < kOddsBins ? 3.0 * kOddsBins : 3.0);
  }
  const std::size_t largest = std::ranges::max_element(terms) - terms.begin();
  if (rows.at_most) return {log_sum_exp(terms)};
  return {log_sum_exp(terms), {largest, accounts[largest].richest() % 2 == 0}};
}

// It leaves out the prior of the restarted bets, which would favour early dates.
std::optional<std::size_t> steps_before_change(const BinaryRows& rows,
                                               const StepWeights& step_weights, Lean lean) {
  constexpr std::size_t kMostDates = std::size_t{1} << 16U;
  constexpr double kClear = 5;  // A steady fault seems to gain x by luck about e^-x of the time.
  const OddsBets bets(rows);
  const double least = bets.rounded_zero();
  const std::size_t steps = step_weights[step_weights.size() - 1].step + 1;
  const std::size_t stride = 1 + steps / kMostDates;
  double excess = 0;
  double variance = 0;
  double squares = 0;
  double jumps = 0;  // Between neighbouring steps, which shows how far rows move together.
  double later = 0;
  double fit = 0;
  std::pair<double, std::size_t> best = {0, 0};
  for (std::size_t end = steps; end > 0;) {
    const std::size_t first = end - std::min(end, stride);
    double own = 0;
    const std::size_t end_row = step_weights[step_weights.before(end) - 1].end;
    for (std::size_t row = step_weights[step_weights.before(first)].begin; row < end_row; ++row) {
      const double p = std::clamp(rows.forecasts[row], least, 1 - least);
      if (lean.on < kOddsBins && odds_bin_of(rows.forecasts[row]) != lean.on) continue;
      const double g = (lean.raises ? 1 : -1) * (lean.on == Lean::kConfidence ? 2 * p - 1 : 1);
      own += g * (rows.outcomes[row] - p);
      variance += g * g * p * (1 - p);
      squares += std::pow(g * (rows.outcomes[row] - p), 2);
    }
    if (end < steps) jumps += (own - later) * (own - later) / 2;
    excess += later = own;
    // The log-likelihood ratio of a Poisson count, which is nearly that of a normal one if large.
    fit = excess > 0 && variance > 0 ? (variance + excess) * std::log1p(excess / variance) - excess
                                     : 0;
    if (fit > best.first) best = {fit, first};
    end = first;
  }
  if (best.second == 0) return std::nullopt;
  const double dispersion =
      std::max(1.0, jumps / std::max(variance, squares)) * static_cast<double>(step_weights.lead());
  return best.first - fit > kClear * dispersion ? std::optional(best.second) : std::nullopt;
}

}  // namespace forecheck
#endif
