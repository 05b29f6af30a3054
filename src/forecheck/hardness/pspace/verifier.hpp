#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "forecheck/hardness/pspace/field.hpp"
#include "forecheck/hardness/pspace/formula.hpp"
#include "forecheck/hardness/referee.hpp"

// Theorem 4 of Fortnow and Vohra, with Shen's (1992) proof that IP = PSPACE. The question is a
// formula. The answer is its value and then a polynomial for each round, each followed by a
// random challenge.

namespace forecheck::hardness {

/// One fewer than an element's, so that every string is a challenge and fair coins draw them.
inline constexpr std::size_t kChallengeBits = 60;

/// Rounds strip the operators Q1 L1, Q2 L1 L2, ..., Qv L1 ... Lv from the formula's polynomial,
/// where Q quantifies a variable and L makes the polynomial linear in it.
struct Round {
  std::size_t block = 0;
  std::size_t variable = 0;
  bool quantifies = true;

  [[nodiscard]] Round next() const noexcept {
    if (quantifies) return {block, 0, false};
    if (variable < block) return {block, variable + 1, false};
    return {block + 1, block + 1, true};
  }
};

/// The degree of each round's polynomial, and what follows from them.
class Schedule {
 public:
  Schedule() = default;
  explicit Schedule(const Formula& formula);

  [[nodiscard]] std::size_t degree(const Round& round) const noexcept {
    if (round.quantifies) return 1;
    return round.block + 1 < occurrences_.size() ? 2 : occurrences_[round.variable];
  }
  [[nodiscard]] std::size_t rounds() const noexcept {
    return occurrences_.size() * (occurrences_.size() + 3) / 2;
  }
  /// A false proof survives fair challenges with probability at most this over 2^60.
  [[nodiscard]] std::size_t total_degree() const noexcept;
  /// Not counting the formula's own.
  [[nodiscard]] std::size_t days() const noexcept {
    return 1 + (total_degree() + rounds()) * kElementBits + rounds() * kChallengeBits;
  }

 private:
  std::vector<std::size_t> occurrences_;
};

/// "For all" is a product, and "there exists" its dual.
[[nodiscard]] constexpr Element quantify(bool universal, Element at_zero, Element at_one) noexcept {
  return universal ? at_zero * at_one : at_zero + at_one - at_zero * at_one;
}

/// Takes time linear in the days.
class Verifier final : public Referee {
 public:
  // What is public so far, once the question is over and its value is claimed.
  [[nodiscard]] const Formula& formula() const noexcept { return reader_.formula(); }
  [[nodiscard]] const Round& round() const noexcept { return round_; }
  /// What this round's polynomial has to bear out.
  [[nodiscard]] Element claim() const noexcept { return claim_; }
  /// This round's polynomial, during its challenge.
  [[nodiscard]] const Polynomial& message() const noexcept { return message_; }
  /// The latest challenge for each variable.
  [[nodiscard]] const std::vector<Element>& point() const noexcept { return point_; }

 private:
  [[nodiscard]] Part begin(std::size_t horizon) override;
  [[nodiscard]] Part after(Outcome bit) override;
  [[nodiscard]] Part take_coefficient(std::uint64_t value);
  [[nodiscard]] Part take_challenge(Element challenge);
  [[nodiscard]] Element formula_at_point() const;

  FormulaReader reader_;
  Schedule schedule_;
  Round round_;
  bool claimed_ = false;
  Element claim_;
  Polynomial message_;
  std::vector<Element> point_;
  std::uint64_t word_ = 0;
  std::size_t word_bits_ = 0;
};

/// The truth fails it with probability at most epsilon + total_degree() * kForeseenChallenge.
[[nodiscard]] std::unique_ptr<Check> pspace_check(double epsilon);

/// The days of a formula and its proof.
[[nodiscard]] std::size_t pspace_days(const Formula& formula);

}  // namespace forecheck::hardness
