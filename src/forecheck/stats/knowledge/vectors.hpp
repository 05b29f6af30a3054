#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>
#include <vector>

// The arithmetic on whole columns, on which a copy spends most of its time.
namespace forecheck::copy {

using Values = std::vector<double>;

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b) noexcept;
[[nodiscard]] Values times(std::span<const double> a, std::span<const double> b);
void subtract(Values& from, double multiple, std::span<const double> direction) noexcept;

/// One point of several series, which are transformed side by side.
struct Lanes {
  static constexpr std::size_t kSize = 8;
  std::array<float, kSize> real{};
  std::array<float, kSize> imaginary{};
};

struct StrongestWaves {
  std::array<float, Lanes::kSize> powers{};
  std::array<float, Lanes::kSize> places{};  ///< Whole numbers, with their bits reversed.
};

/// By the discrete Fourier transform (Gentleman and Sande 1966), which overwrites the series.
[[nodiscard]] StrongestWaves strongest_waves(std::span<Lanes> series,
                                             std::span<const std::complex<float>> roots);

}  // namespace forecheck::copy
