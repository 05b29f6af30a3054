#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

// The arithmetic on whole columns, on which a copy spends most of its time.
namespace forecheck::copy {

using Values = std::vector<double>;

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b) noexcept;
[[nodiscard]] Values times(std::span<const double> a, std::span<const double> b);
void subtract(Values& from, double multiple, std::span<const double> direction) noexcept;

/// One point of several series, which are transformed side by side. They are real, so half of them
/// can stand as the imaginary parts of the others.
using Lanes = std::array<float, 16>;

struct StrongestWaves {
  Lanes powers{};
  Lanes places{};  ///< Whole numbers, with their bits reversed.
};

/// By the discrete Fourier transform (Gentleman and Sande 1966), which overwrites the series. Their
/// length is a power of two, up to kLongestTransform.
[[nodiscard]] StrongestWaves strongest_waves(std::span<Lanes> series);
inline constexpr std::size_t kLongestTransform = 16'384;

}  // namespace forecheck::copy
