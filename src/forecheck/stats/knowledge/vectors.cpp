#include "forecheck/stats/knowledge/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/knowledge/vectors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::copy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<double> kTag;

double dot_kernel(const double* a, const double* b, std::size_t size) {
  const std::size_t lanes = hn::Lanes(kTag);
  const auto plus_at = [&](std::size_t i, auto sum) HWY_ATTR {
    return hn::MulAdd(hn::LoadU(kTag, a + i), hn::LoadU(kTag, b + i), sum);
  };
  auto even = hn::Zero(kTag);
  auto odd = even;
  std::size_t i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = plus_at(i, even);
    odd = plus_at(i + lanes, odd);
  }
  double sum = hn::GetLane(hn::SumOfLanes(kTag, hn::Add(even, odd)));
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

// The compiler vectorises these two, for each target.

void multiply_kernel(double* HWY_RESTRICT values, const double* by, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) values[i] *= by[i];
}

void subtract_kernel(double* HWY_RESTRICT from, double multiple, const double* direction,
                     std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) from[i] -= multiple * direction[i];
}

}  // namespace
}  // namespace forecheck::copy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::copy {

HWY_EXPORT(dot_kernel);
HWY_EXPORT(multiply_kernel);
HWY_EXPORT(subtract_kernel);

double dot(std::span<const double> a, std::span<const double> b) noexcept {
  return HWY_DYNAMIC_DISPATCH(dot_kernel)(a.data(), b.data(), a.size());
}

Values times(std::span<const double> a, std::span<const double> b) {
  Values product(a.begin(), a.end());
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(product.data(), b.data(), a.size());
  return product;
}

void subtract(Values& from, double multiple, std::span<const double> direction) noexcept {
  HWY_DYNAMIC_DISPATCH(subtract_kernel)(from.data(), multiple, direction.data(), from.size());
}

}  // namespace forecheck::copy
#endif
