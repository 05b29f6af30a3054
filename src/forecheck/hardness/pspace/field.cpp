#include "forecheck/hardness/pspace/field.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace forecheck::hardness {
namespace {

Polynomial trimmed(Polynomial a) {
  while (!a.empty() && a.back() == kZero) a.pop_back();
  return a;
}

Polynomial monic(Polynomial a) {
  const Element scale = kOne / a.back();
  for (Element& coefficient : a) coefficient = coefficient * scale;
  return a;
}

/// The remainder by a monic polynomial.
Polynomial modulo(Polynomial a, const Polynomial& divisor) {
  for (; a.size() >= divisor.size(); a.pop_back()) {
    const Element lead = a.back();
    const std::size_t shift = a.size() - divisor.size();
    for (std::size_t i = 0; i < divisor.size(); ++i)
      a[shift + i] = a[shift + i] - lead * divisor[i];
  }
  return trimmed(std::move(a));
}

/// Monic, as `a` has to be.
Polynomial common_divisor(Polynomial a, Polynomial b) {
  while (!b.empty()) {
    std::swap(a, b);
    a = monic(std::move(a));
    b = modulo(std::move(b), a);
  }
  return a;
}

Polynomial times(const Polynomial& a, const Polynomial& b) {
  Polynomial product(a.size() + b.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) product[i + j] = product[i + j] + a[i] * b[j];
  }
  return product;
}

Polynomial power_modulo(const Polynomial& base, std::uint64_t exponent, const Polynomial& divisor) {
  Polynomial power = {kOne};
  for (std::uint64_t bit = std::bit_floor(exponent); bit != 0; bit >>= 1U) {
    power = times(power, power);
    power = modulo((exponent & bit) != 0 ? times(power, base) : power, divisor);
  }
  return power;
}

/// Cantor and Zassenhaus's (1981) method, with shifts in order instead of at random. For each root
/// r but -shift, (r + shift)^((q - 1) / 2) is 1 or -1, and common divisors part the two kinds.
void add_roots(const Polynomial& f, Element shift, std::vector<Element>& found) {
  if (f.size() == 2) found.push_back(kZero - f[0]);
  if (f.size() <= 2) return;
  if (evaluate(f, kZero - shift) == kZero) found.push_back(kZero - shift);
  const Polynomial character = power_modulo({shift, kOne}, kModulus / 2, f);
  for (const Element sign : {kOne, kZero - kOne}) {
    add_roots(common_divisor(f, difference(character, {sign})), shift + kOne, found);
  }
}

}  // namespace

Element operator/(Element a, Element b) noexcept {
  // By Fermat's little theorem, b^(q - 2) is the inverse.
  for (std::uint64_t exponent = kModulus - 2; exponent != 0; exponent >>= 1U, b = b * b) {
    if ((exponent & 1U) != 0) a = a * b;
  }
  return a;
}

Polynomial difference(Polynomial a, const Polynomial& b) {
  a.resize(std::max(a.size(), b.size()));
  for (std::size_t i = 0; i < b.size(); ++i) a[i] = a[i] - b[i];
  return trimmed(std::move(a));
}

std::vector<Element> roots(const Polynomial& polynomial) {
  std::vector<Element> found;
  add_roots(monic(polynomial), kZero, found);
  std::ranges::sort(found, {}, &Element::value);
  return found;
}

}  // namespace forecheck::hardness
