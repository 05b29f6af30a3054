#include "forecheck/stats/knowledge/blend_sums.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>

#include "forecheck/stats/log_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/knowledge/blend_sums.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<double, 8> kTag;
constexpr std::size_t kStride = BlendAccumulator::kStride;

double total(hn::Vec<decltype(kTag)> lanes) { return hn::GetLane(hn::SumOfLanes(kTag, lanes)); }

/// Adds the dot products of `left` with the first `count` columns, four at a time.
void add_products(const double* left, const double* columns, std::size_t count, std::size_t rows,
                  double* sums) {
  for (std::size_t k = 0; k < count; k += 4) {
    const auto column = [&](std::size_t i) {
      return columns + std::min(k + i, count - 1) * kStride;
    };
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

/// `rows` is a multiple of 8. Writes each row's w . x to `blended`.
void add_moments(std::span<const double> blend, const double* columns, const double* weights,
                 std::size_t rows, double* blended, BlendSums& sums) {
  HWY_ALIGN std::array<double, BlendAccumulator::kRows> once;
  HWY_ALIGN std::array<double, BlendAccumulator::kRows> twice;
  HWY_ALIGN std::array<double, BlendAccumulator::kRows> scaled;
  const std::size_t lanes = hn::Lanes(kTag);
  auto weight = hn::Zero(kTag);
  for (std::size_t i = 0; i < rows; i += lanes) {
    auto dot = hn::Zero(kTag);
    for (std::size_t j = 0; j < blend.size(); ++j) {
      dot = hn::MulAdd(hn::Set(kTag, blend[j]), hn::Load(kTag, columns + j * kStride + i), dot);
    }
    const auto row_weight = hn::Load(kTag, weights + i);
    const auto reciprocal = hn::Div(hn::Set(kTag, 1), dot);
    const auto weighted = hn::Mul(row_weight, reciprocal);
    weight = hn::Add(weight, row_weight);
    hn::StoreU(dot, kTag, blended + i);
    hn::Store(weighted, kTag, &once[i]);
    hn::Store(hn::Mul(weighted, reciprocal), kTag, &twice[i]);
  }
  sums.weight += total(weight);

  add_products(once.data(), columns, blend.size(), rows, sums.first.data());
  for (std::size_t j = 0; j < blend.size(); ++j) {
    for (std::size_t i = 0; i < rows; i += lanes) {
      const auto x = hn::Load(kTag, columns + j * kStride + i);
      hn::Store(hn::Mul(x, hn::Load(kTag, &twice[i])), kTag, &scaled[i]);
    }
    add_products(scaled.data(), columns, j + 1, rows, &sums.second[j * blend.size()]);
  }
}

}  // namespace
}  // namespace forecheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck {

HWY_EXPORT(add_moments);

void BlendSums::merge(const BlendSums& other) {
  weight += other.weight;
  log_likelihood += other.log_likelihood;
  for (std::size_t j = 0; j < first.size(); ++j) first[j] += other.first[j];
  for (std::size_t j = 0; j < second.size(); ++j) second[j] += other.second[j];
}

BlendAccumulator::BlendAccumulator(std::span<const double> blend)
    : blend_(blend), storage_((blend.size() + 2) * kStride), sums_(blend.size()) {
  constexpr std::size_t kCacheLine = 64;
  void* start = storage_.data();
  std::size_t space = storage_.size() * sizeof(double);
  weights_ = static_cast<double*>(std::align(kCacheLine, sizeof(double), start, space));
  columns_ = weights_ + kStride;
}

void BlendAccumulator::sum_tile() {
  // Padding rows weigh nothing, and hold ones so that nothing divides by zero.
  const std::size_t padded = (rows_ + 7) / 8 * 8;
  std::fill(weights_ + rows_, weights_ + padded, 0.0);
  for (std::size_t j = 0; j < blend_.size(); ++j) {
    std::fill(columns_ + j * kStride + rows_, columns_ + j * kStride + padded, 1.0);
  }
  std::array<double, kRows> blended;
  HWY_DYNAMIC_DISPATCH(add_moments)(blend_, columns_, weights_, padded, blended.data(), sums_);
  sums_.log_likelihood += log_sum({blended.data(), rows_}, {weights_, rows_});
  rows_ = 0;
}

BlendSums BlendAccumulator::finish() && {
  if (rows_ > 0) sum_tile();
  return std::move(sums_);
}

}  // namespace forecheck
#endif
