#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "forecheck/core/nature.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/integer.hpp"
#include "forecheck/hardness/players.hpp"
#include "forecheck/hardness/referee.hpp"

// Theorem 3 of Fortnow and Vohra. The question is a number. The answer is each of its primes,
// falling, followed by its exponent. All are gamma codes, so no exponent is 0.

namespace forecheck::hardness {

/// A longer question is void.
inline constexpr std::size_t kMostNumberBits = 16'384;
inline constexpr std::size_t kMostSemiprimeBits = 4096;

/// Primes, rising, with repeats.
using Factors = std::vector<Integer>;

inline constexpr double kDefaultFactoringSeconds = 30;

/// Factors with GMP-ECM, under a deadline. It remembers its last number, so that a forecaster that
/// is restarted does not pay twice. Threads may share one.
class Factorer {
 public:
  explicit Factorer(double seconds = kDefaultFactoringSeconds, Progress progress = {});

  /// Of 2 or more. Empty if the deadline came first.
  [[nodiscard]] std::optional<Factors> factor(const Integer& number);

 private:
  double seconds_;
  Progress progress_;
  std::mutex guard_;
  Integer last_number_;
  std::optional<Factors> last_factors_;
};

/// Throws InputError unless it is decimal digits for a number from 2 up to the limit.
[[nodiscard]] Integer parse_number(std::string_view digits);

[[nodiscard]] Bits factoring_question(const Integer& number);
[[nodiscard]] Bits factoring_answer(const Factors& factors);
/// The question of the factors' product, and then its answer.
[[nodiscard]] Bits factoring_script(const Factors& factors);

/// Room for any answer, so that the horizon gives nothing away. Padded, it is bits^3, which makes
/// the check's time linear in the days.
[[nodiscard]] std::size_t factoring_days(std::size_t bits, bool padded);

class FactoringReferee final : public Referee {
 public:
  /// If padded, a number of b bits is void in a game of fewer than b^3 days.
  explicit FactoringReferee(bool padded = false) : padded_(padded) {}

  /// Once solved.
  [[nodiscard]] Factors factors() const { return {falling_.rbegin(), falling_.rend()}; }

 private:
  [[nodiscard]] Part begin(std::size_t horizon) override;
  [[nodiscard]] Part after(Outcome bit) override;

  bool padded_;
  std::size_t horizon_ = 0;
  GammaReader code_;
  Integer unfactored_;
  std::optional<Integer> prime_;  ///< While its exponent is read.
  Factors falling_;
};

[[nodiscard]] std::unique_ptr<Check> factoring_check(double epsilon, bool padded = false);

/// The honest forecaster. With a mass of 1 and time enough, it passes on every sequence.
[[nodiscard]] std::unique_ptr<Nature> factoring_solver(std::shared_ptr<Factorer> factorer,
                                                       double mass = 1);

/// Returns it, or throws InputError if no product of two primes may have that many bits.
std::size_t require_semiprime_bits(std::size_t bits);

/// Two distinct primes of half the size each, uniform among those whose product has this many bits.
[[nodiscard]] Factors random_semiprime(std::size_t bits, RandomStream& coins);

/// Emits a random semiprime and its factors: a source that can be sampled without factoring.
[[nodiscard]] HiddenScript semiprime_source(std::size_t bits);

}  // namespace forecheck::hardness
