#include "forecheck/stats/numerics/tile.hpp"

#include <algorithm>
#include <array>
#include <memory>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/numerics/tile.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
using Vector = hn::Vec<decltype(kTag)>;

double total(Vector lanes) { return hn::GetLane(hn::SumOfLanes(kTag, lanes)); }

/// exp(-|x|), kept within the range in which hn::Exp is right.
HWY_INLINE Vector lesser_odds(Vector x) {
  return hn::Exp(kTag, hn::Neg(hn::Min(hn::Abs(x), hn::Set(kTag, 300))));
}

double logistic_kernel(const Tile& tile, std::size_t rows, std::span<const double> beta) {
  const auto zero = hn::Zero(kTag);
  const auto one = hn::Set(kTag, 1);
  auto sum = zero;
  for (std::size_t i = 0; i < rows; i += hn::Lanes(kTag)) {
    const auto weight = hn::Load(kTag, tile.weights() + i);
    const auto event = hn::Load(kTag, tile.events() + i);
    auto log_odds = hn::Load(kTag, tile.offsets() + i);
    for (std::size_t j = 0; j < beta.size(); ++j)
      log_odds = hn::MulAdd(hn::Set(kTag, beta[j]), hn::Load(kTag, tile.x(j) + i), log_odds);
    hn::Store(log_odds, kTag, tile.combined() + i);
    const auto odds = lesser_odds(log_odds);
    const auto larger = hn::Div(one, hn::Add(one, odds));
    const auto smaller = hn::Mul(odds, larger);
    const auto chance = hn::IfThenElse(hn::Lt(log_odds, zero), smaller, larger);
    const auto log =
        hn::Add(hn::Sub(hn::Mul(event, log_odds), hn::Max(log_odds, zero)), hn::Log(kTag, larger));
    sum = hn::MulAdd(weight, log, sum);
    hn::Store(log, kTag, tile.logs() + i);
    hn::Store(hn::Mul(weight, hn::Sub(event, chance)), kTag, tile.once() + i);
    hn::Store(hn::Mul(weight, hn::Mul(smaller, larger)), kTag, tile.twice() + i);
  }
  return total(sum);
}

/// Adds the dot products of `left` with the first `count` columns, four at a time.
void add_products(const double* left, const Tile& tile, std::size_t count, std::size_t rows,
                  double* sums) {
  for (std::size_t k = 0; k < count; k += 4) {
    const auto column = [&](std::size_t i) { return tile.x(std::min(k + i, count - 1)); };
    const std::array<const double*, 4> right = {column(0), column(1), column(2), column(3)};
    auto sum0 = hn::Zero(kTag);
    auto sum1 = sum0;
    auto sum2 = sum0;
    auto sum3 = sum0;
    for (std::size_t i = 0; i < rows; i += hn::Lanes(kTag)) {
      const auto value = hn::Load(kTag, left + i);
      sum0 = hn::MulAdd(value, hn::Load(kTag, right[0] + i), sum0);
      sum1 = hn::MulAdd(value, hn::Load(kTag, right[1] + i), sum1);
      sum2 = hn::MulAdd(value, hn::Load(kTag, right[2] + i), sum2);
      sum3 = hn::MulAdd(value, hn::Load(kTag, right[3] + i), sum3);
    }
    const std::array totals = {total(sum0), total(sum1), total(sum2), total(sum3)};
    for (std::size_t i = 0; i < 4 && k + i < count; ++i) sums[k + i] += totals[i];
  }
}

void moments_kernel(const Tile& tile, std::size_t rows, std::span<double> first,
                    std::span<double> second) {
  HWY_ALIGN std::array<double, Tile::kRows> scaled;
  add_products(tile.once(), tile, first.size(), rows, first.data());
  for (std::size_t j = 0; j < first.size(); ++j) {
    for (std::size_t i = 0; i < rows; i += hn::Lanes(kTag)) {
      hn::Store(hn::Mul(hn::Load(kTag, tile.x(j) + i), hn::Load(kTag, tile.twice() + i)), kTag,
                &scaled[i]);
    }
    add_products(scaled.data(), tile, j + 1, rows, &second[j * first.size()]);
  }
}

template <Vector (*Map)(Vector)>
void map_values(std::span<double> values) {
  const std::size_t lanes = hn::Lanes(kTag);
  std::size_t i = 0;
  for (; i + lanes <= values.size(); i += lanes) {
    hn::StoreU(Map(hn::LoadU(kTag, &values[i])), kTag, &values[i]);
  }
  if (i == values.size()) return;
  HWY_ALIGN std::array<double, 8> rest{};
  std::ranges::copy(values.subspan(i), rest.begin());
  hn::Store(Map(hn::Load(kTag, rest.data())), kTag, rest.data());
  std::copy_n(rest.begin(), values.size() - i, &values[i]);
}

HWY_INLINE Vector log_odds_of(Vector p) {
  const auto least = hn::Set(kTag, kLeastChance);
  return hn::Log(kTag, hn::Div(hn::Max(p, least), hn::Max(hn::Sub(hn::Set(kTag, 1), p), least)));
}

HWY_INLINE Vector log_chance_of(Vector log_odds) {
  return hn::Sub(hn::Min(log_odds, hn::Zero(kTag)),
                 hn::Log(kTag, hn::Add(hn::Set(kTag, 1), lesser_odds(log_odds))));
}

void log_odds_kernel(std::span<double> values) { map_values<log_odds_of>(values); }
void log_chances_kernel(std::span<double> values) { map_values<log_chance_of>(values); }

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(logistic_kernel);
HWY_EXPORT(moments_kernel);
HWY_EXPORT(log_odds_kernel);
HWY_EXPORT(log_chances_kernel);

void Tile::reserve(std::size_t columns) {
  constexpr std::size_t kCacheLine = 64;
  const std::size_t needed = (kNamed + columns + 1) * kStride;
  if (storage_.size() >= needed) return;
  storage_.assign(needed, 0);
  void* start = storage_.data();
  std::size_t space = needed * sizeof(double);
  first_ = static_cast<double*>(std::align(kCacheLine, sizeof(double), start, space));
}

std::size_t Tile::pad(std::size_t rows, std::size_t columns) const noexcept {
  for (; rows % 8 != 0; ++rows) {
    weights()[rows] = events()[rows] = offsets()[rows] = 0;
    for (std::size_t j = 0; j < columns; ++j) x(j)[rows] = 1;  // So that nothing divides by 0.
  }
  return rows;
}

double logistic_terms(const Tile& tile, std::size_t rows, std::span<const double> beta) {
  return HWY_DYNAMIC_DISPATCH(logistic_kernel)(tile, rows, beta);
}

void add_moments(const Tile& tile, std::size_t rows, std::span<double> first,
                 std::span<double> second) {
  HWY_DYNAMIC_DISPATCH(moments_kernel)(tile, rows, first, second);
}

void to_log_odds(std::span<double> values) { HWY_DYNAMIC_DISPATCH(log_odds_kernel)(values); }

void to_log_chances(std::span<double> values) { HWY_DYNAMIC_DISPATCH(log_chances_kernel)(values); }

}  // namespace forecheck
#endif
