#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "forecheck/core/nature.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/integer.hpp"
#include "forecheck/hardness/referee.hpp"

// Theorem 33 of Chung, Lui and Pass. The question is f(z) and the answer is z, for a one-way
// permutation f of the numbers of k bits.

namespace forecheck::hardness {

inline constexpr std::size_t kMostInvertibleBits = 40;
/// Above this, finding the prime is slow.
inline constexpr std::size_t kMostSearchedBits = 1024;
/// With the 2,048-bit prime of RFC 3526.
inline constexpr std::size_t kSecureBits = 2047;

/// Repeats x <- (g^x mod p) - 1 until x has k bits again. The prime p is the least safe one above
/// 3 * 2^(k-1), and g is its least primitive root. Threads may share one.
class Permutation {
 public:
  explicit Permutation(std::size_t bits, const Progress& progress = {});

  [[nodiscard]] std::size_t bits() const noexcept { return bits_; }
  [[nodiscard]] const Integer& prime() const noexcept { return prime_; }
  [[nodiscard]] const Integer& generator() const noexcept { return generator_; }

  [[nodiscard]] Integer apply(Integer x) const;

  /// By baby steps and giant steps (Shanks 1971). Empty above kMostInvertibleBits.
  [[nodiscard]] std::optional<Integer> invert(const Integer& image) const;

  /// f(advice), and then the advice.
  [[nodiscard]] Bits script(const Integer& advice) const;

 private:
  [[nodiscard]] std::uint64_t logarithm(std::uint64_t power) const;

  std::size_t bits_;
  Integer prime_;
  Integer generator_;
  mutable std::once_flag stepped_;
  mutable std::vector<std::pair<std::uint64_t, std::uint64_t>> baby_steps_;  ///< Power, exponent.
};

using SharedPermutation = std::shared_ptr<const Permutation>;

struct PermutationSizes {
  std::size_t bits;
  double epsilon;
};

/// The paper's choice for n days, if inverting k bits takes time 2^(k^exponent): k is
/// log^(2/exponent) n, and epsilon is 2^(-log^2 n / 2). Throws InputError if 2k exceeds n.
[[nodiscard]] PermutationSizes paper_sizes(std::size_t days, double exponent);

class PermutationReferee final : public Referee {
 public:
  explicit PermutationReferee(SharedPermutation permutation)
      : permutation_(std::move(permutation)) {}

 private:
  [[nodiscard]] Part begin(std::size_t horizon) override;
  [[nodiscard]] Part after(Outcome bit) override;

  SharedPermutation permutation_;
  Bits days_;
};

/// Throws InputError if there are so few bits that always saying 1/2 would pass.
[[nodiscard]] std::unique_ptr<Check> permutation_check(const SharedPermutation& permutation,
                                                       double epsilon);

/// The honest forecaster: it takes the logarithm, where it can.
[[nodiscard]] std::unique_ptr<Nature> permutation_solver(const SharedPermutation& permutation,
                                                         double mass = 1);

}  // namespace forecheck::hardness
