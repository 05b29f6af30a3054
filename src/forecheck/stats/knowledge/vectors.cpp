#include "forecheck/stats/knowledge/vectors.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "forecheck/stats/knowledge/vectors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace forecheck::copy::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// The compiler vectorises the first three for each target. The learner chooses among terms that
// nearly tie, so all targets must round alike.

double dot_kernel(const double* a, const double* b, std::size_t size) {
  std::array<double, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= size; i += sums.size()) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += a[i + j] * b[i + j];
  }
  for (; i < size; ++i) sums[0] += a[i] * b[i];
  return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

void multiply_kernel(double* HWY_RESTRICT values, const double* by, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) values[i] *= by[i];
}

void subtract_kernel(double* HWY_RESTRICT from, double multiple, const double* direction,
                     std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) from[i] -= multiple * direction[i];
}

StrongestWaves wave_kernel(std::span<Lanes> x, std::span<const std::complex<float>> roots) {
  const hn::CappedTag<float, Lanes::kSize> tag;
  StrongestWaves found;
  for (std::size_t k = 0; k < Lanes::kSize; k += hn::Lanes(tag)) {
    for (std::size_t half = x.size() / 2, stride = 1; half > 0; half /= 2, stride *= 2) {
      for (std::size_t start = 0; start < x.size(); start += 2 * half) {
        for (std::size_t i = 0; i < half; ++i) {
          Lanes& low = x[start + i];
          Lanes& high = x[start + i + half];
          const auto split = [&](float* one, const float* other) HWY_ATTR {
            const auto gap = hn::Sub(hn::LoadU(tag, one), hn::LoadU(tag, other));
            hn::StoreU(hn::Add(hn::LoadU(tag, one), hn::LoadU(tag, other)), tag, one);
            return gap;
          };
          const auto real = split(&low.real[k], &high.real[k]);
          const auto imaginary = split(&low.imaginary[k], &high.imaginary[k]);
          const auto cosine = hn::Set(tag, roots[i * stride].real());
          const auto sine = hn::Set(tag, roots[i * stride].imag());
          hn::StoreU(hn::Sub(hn::Mul(real, cosine), hn::Mul(imaginary, sine)), tag, &high.real[k]);
          hn::StoreU(hn::Add(hn::Mul(real, sine), hn::Mul(imaginary, cosine)), tag,
                     &high.imaginary[k]);
        }
      }
    }
    auto most = hn::Zero(tag);
    auto place = most;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const auto real = hn::LoadU(tag, &x[i].real[k]);
      const auto imaginary = hn::LoadU(tag, &x[i].imaginary[k]);
      const auto power = hn::Add(hn::Mul(real, real), hn::Mul(imaginary, imaginary));
      place = hn::IfThenElse(hn::Gt(power, most), hn::Set(tag, static_cast<float>(i)), place);
      most = hn::Max(power, most);
    }
    hn::StoreU(most, tag, &found.powers[k]);
    hn::StoreU(place, tag, &found.places[k]);
  }
  return found;
}

}  // namespace
}  // namespace forecheck::copy::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace forecheck::copy {

HWY_EXPORT(dot_kernel);
HWY_EXPORT(multiply_kernel);
HWY_EXPORT(subtract_kernel);
HWY_EXPORT(wave_kernel);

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

StrongestWaves strongest_waves(std::span<Lanes> series,
                               std::span<const std::complex<float>> roots) {
  return HWY_DYNAMIC_DISPATCH(wave_kernel)(series, roots);
}

}  // namespace forecheck::copy
#endif
