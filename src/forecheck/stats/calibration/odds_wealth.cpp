#include "forecheck/stats/calibration/odds_wealth.hpp"

#include <cmath>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/calibration/odds_wealth.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
constexpr std::size_t kSize = sizeof(OddsRatios) / sizeof(double);
using Account = OddsWealth::Account;

/// A payoff is within e^4 of 1, so this many stay a normal number, as hn::Log needs.
constexpr int kMostFactors = 160;

void take_logs(Account& account) {
  if (account.factors == 0) return;
  for (std::size_t j = 0; j < kSize; j += hn::Lanes(kTag)) {
    const auto log = hn::Log(kTag, hn::Load(kTag, &account.product[j]));
    hn::Store(hn::MulAdd(log, hn::Set(kTag, account.power), hn::Load(kTag, &account.logs[j])), kTag,
              &account.logs[j]);
    hn::Store(hn::Set(kTag, 1), kTag, &account.product[j]);
  }
  account.factors = 0;
}

/// The payoff less 1: (theta - 1)(y - p) / (1 + (theta - 1) p).
HWY_INLINE auto gain_of(const OddsBet& bet, std::size_t j) {
  const auto one = hn::Set(kTag, 1);
  const auto excess = hn::Sub(hn::Load(kTag, &(*bet.ratios)[j]), one);
  const auto p =
      hn::Add(hn::Set(kTag, bet.forecast), hn::CopySignToAbs(hn::Set(kTag, bet.slack), excess));
  return hn::Div(hn::Mul(excess, hn::Sub(hn::Set(kTag, bet.outcome), p)),
                 hn::MulAdd(excess, p, one));
}

void multiply_kernel(OddsWealth::Accounts& accounts, std::span<const OddsBet> bets) {
  for (const OddsBet bet : bets) {
    Account& account = accounts[bet.bin];
    for (std::size_t j = 0; j < kSize; j += hn::Lanes(kTag)) {
      const auto product = hn::Load(kTag, &account.product[j]);
      hn::Store(hn::MulAdd(product, gain_of(bet, j), product), kTag, &account.product[j]);
    }
    if (++account.factors == kMostFactors) take_logs(account);
  }
}

void add_kernel(OddsWealth::Accounts& accounts, std::span<const OddsBet> bets) {
  for (const OddsBet bet : bets) {
    Account& account = accounts[bet.bin];
    for (std::size_t j = 0; j < kSize; j += hn::Lanes(kTag)) {
      hn::Store(hn::Add(hn::Load(kTag, &account.gains[j]), gain_of(bet, j)), kTag,
                &account.gains[j]);
    }
    account.has_gains = true;
  }
}

void close_kernel(OddsWealth::Accounts& accounts, double rows, double power) {
  Account& all = accounts.back();
  all.has_gains = true;
  for (Account& account : accounts) {
    if (!std::exchange(account.has_gains, false)) continue;
    if (std::abs(account.power - power) > 1e-14 * power || account.factors == kMostFactors) {
      take_logs(account);
      account.power = power;
    }
    ++account.factors;
    for (std::size_t j = 0; j < kSize; j += hn::Lanes(kTag)) {
      const auto gains = hn::Load(kTag, &account.gains[j]);
      const auto product = hn::Load(kTag, &account.product[j]);
      hn::Store(hn::MulAdd(product, hn::Mul(gains, hn::Set(kTag, 1 / rows)), product), kTag,
                &account.product[j]);
      hn::Store(hn::Add(hn::Load(kTag, &all.gains[j]), gains), kTag, &all.gains[j]);
      hn::Store(hn::Zero(kTag), kTag, &account.gains[j]);
    }
  }
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(take_logs);
HWY_EXPORT(multiply_kernel);
HWY_EXPORT(add_kernel);
HWY_EXPORT(close_kernel);

void OddsWealth::multiply_each(std::span<const OddsBet> bets) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(accounts_, bets);
}

void OddsWealth::add_to_bundle(std::span<const OddsBet> bets) {
  HWY_DYNAMIC_DISPATCH(add_kernel)(accounts_, bets);
}

void OddsWealth::close_bundle(double rows, double power) {
  HWY_DYNAMIC_DISPATCH(close_kernel)(accounts_, rows, power);
}

void OddsWealth::write_logs(std::span<OddsRatios, kOddsBins + 1> logs) {
  for (std::size_t i = 0; i < logs.size(); ++i) {
    HWY_DYNAMIC_DISPATCH(take_logs)(accounts_[i]);
    logs[i] = accounts_[i].logs;
  }
}

}  // namespace forecheck
#endif
