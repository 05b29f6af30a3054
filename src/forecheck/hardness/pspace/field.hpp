#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace forecheck::hardness {

inline constexpr std::size_t kElementBits = 61;
inline constexpr std::uint64_t kModulus = (std::uint64_t{1} << kElementBits) - 1;

/// A residue modulo the prime 2^61 - 1. Its value is always below that.
struct Element {
  std::uint64_t value = 0;

  /// Of a number below twice the modulus.
  [[nodiscard]] static constexpr Element reduced(std::uint64_t number) noexcept {
    return {number >= kModulus ? number - kModulus : number};
  }

  friend constexpr bool operator==(Element, Element) = default;
  friend constexpr Element operator+(Element a, Element b) noexcept {
    return reduced(a.value + b.value);
  }
  friend constexpr Element operator-(Element a, Element b) noexcept {
    return reduced(a.value + kModulus - b.value);
  }
  friend constexpr Element operator*(Element a, Element b) noexcept {
    const __uint128_t product = static_cast<__uint128_t>(a.value) * b.value;
    return reduced((static_cast<std::uint64_t>(product) & kModulus) +
                   static_cast<std::uint64_t>(product >> kElementBits));
  }
};

inline constexpr Element kZero = {0};
inline constexpr Element kOne = {1};

/// `b` is not 0.
[[nodiscard]] Element operator/(Element a, Element b) noexcept;

/// The line through (0, at_zero) and (1, at_one), at x.
[[nodiscard]] constexpr Element interpolate(Element at_zero, Element at_one, Element x) noexcept {
  return at_zero + x * (at_one - at_zero);
}

/// Coefficients, the constant first.
using Polynomial = std::vector<Element>;

[[nodiscard]] inline Element evaluate(const Polynomial& polynomial, Element x) noexcept {
  Element value;
  for (std::size_t i = polynomial.size(); i-- > 0;) value = value * x + polynomial[i];
  return value;
}

/// With no zeros at its high end, so it is empty if they are the same.
[[nodiscard]] Polynomial difference(Polynomial a, const Polynomial& b);

/// Each root once, rising. The last coefficient is not 0. Time is quadratic in the degree.
[[nodiscard]] std::vector<Element> roots(const Polynomial& polynomial);

}  // namespace forecheck::hardness
