#pragma once

#include <gmpxx.h>

#include <cstddef>

#include "forecheck/core/random.hpp"
#include "forecheck/hardness/bits.hpp"

namespace forecheck::hardness {

using Integer = mpz_class;

[[nodiscard]] inline std::size_t width_of(const Integer& value) {
  return mpz_sizeinbase(value.get_mpz_t(), 2);
}

inline void append_fixed(Bits& bits, const Integer& value, std::size_t width) {
  while (width-- > 0) bits.push_back(static_cast<Outcome>(mpz_tstbit(value.get_mpz_t(), width)));
}

inline void append_gamma(Bits& bits, const Integer& value) {
  bits.insert(bits.end(), width_of(value) - 1, 0);
  append_fixed(bits, value, width_of(value));
}

[[nodiscard]] inline Integer to_integer(BitSpan digits) {
  Integer value;
  constexpr std::size_t kUnusedBits = 8 * sizeof(Outcome) - 1;
  mpz_import(value.get_mpz_t(), digits.size(), 1, sizeof(Outcome), 0, kUnusedBits, digits.data());
  return value;
}

/// Uniform below 2^width.
[[nodiscard]] inline Integer random_integer(std::size_t width, RandomStream& coins) {
  Integer value;
  std::size_t drawn = 0;
  for (; drawn < width; drawn += 64) value = (value << 64U) + coins.bits();
  return value >> (drawn - width);
}

[[nodiscard]] inline Integer power_modulo(const Integer& base, const Integer& exponent,
                                          const Integer& modulus) {
  Integer result;
  mpz_powm(result.get_mpz_t(), base.get_mpz_t(), exponent.get_mpz_t(), modulus.get_mpz_t());
  return result;
}

/// By the Baillie-PSW test, which is exact below 2^64 and has no known exception above.
[[nodiscard]] inline bool is_prime(const Integer& value) {
  constexpr int kBailliePswAlone = 24;  // GMP adds a Miller-Rabin round for each one beyond.
  return mpz_probab_prime_p(value.get_mpz_t(), kBailliePswAlone) != 0;
}

}  // namespace forecheck::hardness
