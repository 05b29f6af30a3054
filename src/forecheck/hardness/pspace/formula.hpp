#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/random.hpp"
#include "forecheck/hardness/bits.hpp"
#include "forecheck/hardness/referee.hpp"

namespace forecheck::hardness {

// What the prover can take on. The verifier has no limit.
inline constexpr std::size_t kMostVariables = 30;
inline constexpr std::size_t kMostClauses = 10'000;

struct Literal {
  std::uint32_t variable = 0;  ///< From 0, outermost first.
  bool negated = false;

  friend bool operator==(const Literal&, const Literal&) = default;
};

/// Its variables rise strictly.
using Clause = std::vector<Literal>;

/// A quantified Boolean formula with a variable or more, all of them bound.
struct Formula {
  Bits universal;  ///< For each variable: 1 for "for all", 0 for "there exists".
  std::vector<Clause> clauses;

  [[nodiscard]] std::size_t variables() const noexcept { return universal.size(); }
  friend bool operator==(const Formula&, const Formula&) = default;
};

/// Free variables become the outermost existentials, variables are renumbered in the prefix's
/// order, and repeated literals and tautologies are dropped. Throws InputError, naming the line,
/// if the text is malformed or beyond the prover's limits.
[[nodiscard]] Formula parse_qdimacs(std::string_view text, const std::string& file);

[[nodiscard]] std::string to_qdimacs(const Formula& formula);

/// Each variable is universal with the given chance, and each clause has `width` distinct ones.
[[nodiscard]] Formula random_formula(std::size_t variables, std::size_t clauses, std::size_t width,
                                     double universal, RandomStream& coins);

/// As days: gamma(variables), gamma(clauses + 1), the quantifiers, and for each clause
/// gamma(length + 1) and then each literal's sign and gamma(variable), counting from 1.
[[nodiscard]] Bits encode(const Formula& formula);

/// Reads what encode() wrote, a bit at a time.
class FormulaReader {
 public:
  /// Gives kQuestion while it wants more, and then kAnswer, or kVoid if that was no formula.
  Part add(Outcome bit);

  [[nodiscard]] const Formula& formula() const noexcept { return formula_; }

 private:
  enum class Field : std::uint8_t { kVariables, kClauses, kQuantifier, kLength, kSign, kVariable };

  [[nodiscard]] Part take(std::uint64_t number);
  [[nodiscard]] Part move_on();

  Formula formula_;
  Field field_ = Field::kVariables;
  GammaReader code_;
  std::size_t variables_ = 0;
  std::size_t clauses_ = 0;
  std::size_t literals_left_ = 0;
  bool negated_ = false;
};

}  // namespace forecheck::hardness
