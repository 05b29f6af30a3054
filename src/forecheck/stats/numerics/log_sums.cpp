#include "forecheck/stats/numerics/log_sums.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/numerics/log_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> kTag;

/// A product whose binary exponent stays within this is a normal number, as hn::Log needs.
constexpr int kSafeExponent = 1000;

std::pair<double, double> extremes(std::span<const double> x) {
  const std::size_t lanes = hn::Lanes(kTag);
  auto lows = hn::Set(kTag, x[0]);
  auto highs = lows;
  std::size_t i = 0;
  for (; i + lanes <= x.size(); i += lanes) {
    const auto values = hn::LoadU(kTag, &x[i]);
    lows = hn::Min(lows, values);
    highs = hn::Max(highs, values);
  }
  double low = hn::GetLane(hn::MinOfLanes(kTag, lows));
  double high = hn::GetLane(hn::MaxOfLanes(kTag, highs));
  for (; i < x.size(); ++i) {
    low = std::min(low, x[i]);
    high = std::max(high, x[i]);
  }
  return {low, high};
}

/// Takes one logarithm for each `run` factors, which are first multiplied together.
double sum_by_products(std::span<const double> x, Factor factor, std::size_t run) {
  const std::size_t lanes = hn::Lanes(kTag);
  const auto offset = hn::Set(kTag, factor.offset);
  const auto slope = hn::Set(kTag, factor.slope);
  const auto at = [&](std::size_t i)
                      HWY_ATTR { return hn::Add(hn::Mul(slope, hn::LoadU(kTag, &x[i])), offset); };
  const std::size_t whole = x.size() - x.size() % lanes;
  auto total = hn::Zero(kTag);
  std::size_t i = 0;
  while (i < whole) {
    const std::size_t end = std::min(whole, i + run * lanes);
    auto product = hn::Set(kTag, 1);
    for (; i + 4 * lanes <= end; i += 4 * lanes) {
      product = hn::Mul(product, hn::Mul(hn::Mul(at(i), at(i + lanes)),
                                         hn::Mul(at(i + 2 * lanes), at(i + 3 * lanes))));
    }
    for (; i < end; i += lanes) product = hn::Mul(product, at(i));
    total = hn::Add(total, hn::Log(kTag, product));
  }
  double sum = hn::GetLane(hn::SumOfLanes(kTag, total));
  while (i < x.size()) {
    double product = 1;
    for (const std::size_t end = std::min(x.size(), i + run); i < end; ++i) {
      product *= factor.offset + factor.slope * x[i];
    }
    sum += std::log(product);
  }
  return sum;
}

double sum_one_by_one(std::span<const double> x, std::span<const double> weights, Factor factor) {
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    sum += (weights.empty() ? 1 : weights[i]) * std::log(factor.offset + factor.slope * x[i]);
  }
  return sum;
}

double weighted_sum(std::span<const double> x, std::span<const double> weights, Factor factor) {
  const std::size_t lanes = hn::Lanes(kTag);
  const auto offset = hn::Set(kTag, factor.offset);
  const auto slope = hn::Set(kTag, factor.slope);
  auto total = hn::Zero(kTag);
  std::size_t i = 0;
  for (; i + lanes <= x.size(); i += lanes) {
    const auto value = hn::Add(hn::Mul(slope, hn::LoadU(kTag, &x[i])), offset);
    total = hn::MulAdd(hn::LoadU(kTag, &weights[i]), hn::Log(kTag, value), total);
  }
  return hn::GetLane(hn::SumOfLanes(kTag, total)) +
         sum_one_by_one(x.subspan(i), weights.subspan(i), factor);
}

/// Rows weigh `scale` each, or `weights` if there are any.
void add_sums(std::span<const double> x, std::span<const double> weights, double scale,
              std::span<const Factor> factors, std::span<double> sums) {
  if (x.empty()) return;
  const auto [low, high] = extremes(x);
  for (std::size_t j = 0; j < factors.size(); ++j) {
    const Factor factor = factors[j];
    const double at_low = factor.offset + factor.slope * low;
    const double at_high = factor.offset + factor.slope * high;
    if (std::min(at_low, at_high) <= 0) {
      sums[j] = -std::numeric_limits<double>::infinity();
      continue;
    }
    const int reach = std::max(std::abs(std::ilogb(at_low)), std::abs(std::ilogb(at_high))) + 1;
    const auto run = static_cast<std::size_t>(kSafeExponent / reach);
    if (run == 0) {
      sums[j] += scale * sum_one_by_one(x, weights, factor);
    } else {
      sums[j] += weights.empty() ? scale * sum_by_products(x, factor, run)
                                 : weighted_sum(x, weights, factor);
    }
  }
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(add_sums);

void add_log_sums(std::span<const double> x, std::span<const double> weights,
                  std::span<const Factor> factors, std::span<double> sums) {
  const auto add = HWY_DYNAMIC_DISPATCH(add_sums);
  if (weights.empty()) {
    add(x, {}, 1, factors, sums);
    return;
  }
  // Long runs of one weight, such as a step's rows, can share their logarithms.
  constexpr std::size_t kLongRun = 64;
  std::size_t done = 0;
  for (std::size_t begin = 0, end = 0; begin < x.size(); begin = end) {
    while (end < x.size() && weights[end] == weights[begin]) ++end;
    if (end - begin < kLongRun) continue;
    add(x.subspan(done, begin - done), weights.subspan(done, begin - done), 1, factors, sums);
    add(x.subspan(begin, end - begin), {}, weights[begin], factors, sums);
    done = end;
  }
  add(x.subspan(done), weights.subspan(done), 1, factors, sums);
}

double log_sum(std::span<const double> x, std::span<const double> weights) {
  constexpr std::array<Factor, 1> kIdentity = {{{0, 1}}};
  double sum = 0;
  add_log_sums(x, weights, kIdentity, {&sum, 1});
  return sum;
}

double log_sum_exp(std::span<const double> logs) {
  const double largest = std::ranges::max(logs);
  if (std::isinf(largest)) return largest;
  double sum = 0;
  for (const double value : logs) sum += std::exp(value - largest);
  return largest + std::log(sum);
}

double log_mean_exp(std::span<const double> logs) {
  return log_sum_exp(logs) - std::log(static_cast<double>(logs.size()));
}

}  // namespace forecheck
#endif
