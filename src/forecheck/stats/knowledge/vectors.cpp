#include "forecheck/stats/knowledge/vectors.hpp"

#include <bit>
#include <complex>
#include <numbers>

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

constexpr std::size_t kPairs = Lanes().size() / 2;
using Tag = hn::CappedTag<float, kPairs>;

/// Each half is finished in turn, while it is in the cache.
// NOLINTNEXTLINE(misc-no-recursion)
void transform(std::span<Lanes> x, const std::complex<float>* roots) {
  constexpr std::size_t kInCache = 256;
  const Tag tag;
  const std::size_t last = x.size() > kInCache ? x.size() / 2 : 1;
  for (std::size_t half = x.size() / 2; half >= last; half /= 2) {
    const std::size_t stride = kLongestTransform / 2 / half;
    for (std::size_t i = 0; i < half; ++i) {
      const auto cosine = hn::Set(tag, roots[i * stride].real());
      const auto sine = hn::Set(tag, roots[i * stride].imag());
      for (std::size_t at = i; at < x.size(); at += 2 * half) {
        for (std::size_t k = 0; k < kPairs; k += hn::Lanes(tag)) {
          const auto split = [&](std::size_t lane) HWY_ATTR {
            const auto low = hn::LoadU(tag, &x[at][lane]);
            const auto high = hn::LoadU(tag, &x[at + half][lane]);
            hn::StoreU(hn::Add(low, high), tag, &x[at][lane]);
            return hn::Sub(low, high);
          };
          const auto real = split(k);
          const auto imaginary = split(kPairs + k);
          hn::StoreU(hn::Sub(hn::Mul(real, cosine), hn::Mul(imaginary, sine)), tag,
                     &x[at + half][k]);
          hn::StoreU(hn::Add(hn::Mul(real, sine), hn::Mul(imaginary, cosine)), tag,
                     &x[at + half][kPairs + k]);
        }
      }
    }
  }
  if (last == 1) return;
  transform(x.first(last), roots);
  transform(x.last(last), roots);
}

StrongestWaves wave_kernel(std::span<Lanes> x, const std::complex<float>* roots) {
  const Tag tag;
  transform(x, roots);
  StrongestWaves found;
  for (std::size_t k = 0; k < kPairs; k += hn::Lanes(tag)) {
    // A frequency and its negative tell the two series of a pair apart.
    for (std::size_t i = 0; i < x.size(); ++i) {
      const std::size_t negative = i == 0 ? 0 : 3 * std::bit_floor(i) - 1 - i;
      if (negative < i) continue;
      const auto keep = [&](std::size_t lane, auto real, auto imaginary) HWY_ATTR {
        const auto power = hn::Add(hn::Mul(real, real), hn::Mul(imaginary, imaginary));
        const auto most = hn::LoadU(tag, &found.powers[lane]);
        if (hn::AllFalse(tag, hn::Gt(power, most))) return;
        hn::BlendedStore(hn::Set(tag, static_cast<float>(i)), hn::Gt(power, most), tag,
                         &found.places[lane]);
        hn::StoreU(hn::Max(power, most), tag, &found.powers[lane]);
      };
      const auto real = hn::LoadU(tag, &x[i][k]);
      const auto imaginary = hn::LoadU(tag, &x[i][kPairs + k]);
      const auto other_real = hn::LoadU(tag, &x[negative][k]);
      const auto other_imaginary = hn::LoadU(tag, &x[negative][kPairs + k]);
      keep(k, hn::Add(real, other_real), hn::Sub(imaginary, other_imaginary));
      keep(kPairs + k, hn::Add(imaginary, other_imaginary), hn::Sub(real, other_real));
    }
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

StrongestWaves strongest_waves(std::span<Lanes> series) {
  static const auto all_roots = [] {
    std::vector<std::complex<float>> roots(kLongestTransform / 2);
    for (std::size_t i = 0; i < roots.size(); ++i)
      roots[i] = std::polar(1.0F, static_cast<float>(2 * std::numbers::pi / kLongestTransform *
                                                     static_cast<double>(i)));
    return roots;
  }();
  return HWY_DYNAMIC_DISPATCH(wave_kernel)(series, all_roots.data());
}

}  // namespace forecheck::copy
#endif
