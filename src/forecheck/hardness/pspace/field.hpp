#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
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

/// By Fermat's little theorem, b^(q - 2) is the inverse of any b but 0.
[[nodiscard]] constexpr Element operator/(Element a, Element b) noexcept {
  for (std::uint64_t exponent = kModulus - 2; exponent != 0; exponent >>= 1U, b = b * b) {
    if ((exponent & 1U) != 0) a = a * b;
  }
  return a;
}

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

/// It has no zeros at its high end, as `modulo` needs of a divisor and `roots` of its argument.
[[nodiscard]] inline Polynomial difference(Polynomial a, const Polynomial& b) {
  a.resize(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < b.size(); ++i) a[i] = a[i] - b[i];
  while (!a.empty() && a.back() == kZero) a.pop_back();
  return a;
}

[[nodiscard]] inline Polynomial times(const Polynomial& a, const Polynomial& b) {
  Polynomial product(a.size() + b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) product[i + j] = product[i + j] + a[i] * b[j];
  }
  return product;
}

[[nodiscard]] inline Polynomial modulo(Polynomial a, const Polynomial& b) {
  const Element inverse = kOne / b.back();
  for (; !a.empty() && (a.size() >= b.size() || a.back() == kZero); a.pop_back()) {
    if (a.back() == kZero) continue;
    const Element scale = a.back() * inverse;
    const std::size_t shift = a.size() - b.size();
    for (std::size_t i = 0; i < b.size(); ++i) a[shift + i] = a[shift + i] - scale * b[i];
  }
  return a;
}

/// Each root once, by Cantor and Zassenhaus's (1981) method with shifts in order. At every root x
/// but -shift, (x + shift)^((q - 1) / 2) is 1 or -1, and Euclid's algorithm parts the two kinds.
[[nodiscard]] inline std::vector<Element> roots(const Polynomial& f, Element shift = kZero) {
  if (f.size() < 2) return {};
  if (f.size() == 2) return {kZero - f[0] / f[1]};
  std::vector<Element> found;
  if (evaluate(f, kZero - shift) == kZero) found.push_back(kZero - shift);
  Polynomial power = {kOne};
  for (std::size_t bit = 1; bit < kElementBits; ++bit) {  // (q - 1) / 2 is sixty ones.
    power = modulo(times(times(power, power), {shift, kOne}), f);
  }
  for (const Element sign : {kOne, kZero - kOne}) {
    Polynomial part = f;
    Polynomial rest = difference(power, {sign});
    while (!rest.empty()) part = std::exchange(rest, modulo(part, rest));
    for (const Element root : roots(part, shift + kOne)) found.push_back(root);
  }
  return found;
}

}  // namespace forecheck::hardness
