#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/nature.hpp"
#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/pspace/field.hpp"
#include "forecheck/hardness/pspace/formula.hpp"
#include "forecheck/hardness/pspace/verifier.hpp"

namespace forecheck::hardness {

/// A bit for each assignment, the first variable being the lowest bit of the index.
using TruthTable = std::vector<std::uint8_t>;

/// A truth table's multilinear extension, with its first few variables fixed.
class FoldedTable {
 public:
  FoldedTable() = default;
  /// The table must outlive it.
  FoldedTable(const TruthTable& table, std::size_t variables);

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Element operator[](std::size_t index) const noexcept {
    if (width_ > kByte) return values_[index];
    const std::size_t bit = index * width_;
    return lookup_[(bytes_[bit / kByte] >> (bit % kByte)) & ((1U << width_) - 1)];
  }

  /// Fixes the next variable, which halves the table.
  void fold(Element challenge);

 private:
  static constexpr std::size_t kByte = 8;

  std::size_t size_ = 0;
  /// How many of the table's bits each entry stands for. While they fit in a byte, the entry is
  /// looked up from them, which saves seven eighths of the memory.
  std::size_t width_ = 1;
  std::span<const std::uint8_t> bytes_;
  std::array<Element, 256> lookup_ = {kZero, kOne};
  std::vector<Element> values_;
};

/// The honest prover. Time and memory double with each variable: about 2^v operations and bytes.
class Prover {
 public:
  /// The formula is within kMostVariables and kMostClauses.
  explicit Prover(Formula formula, Progress progress = {});

  [[nodiscard]] const Formula& formula() const noexcept { return formula_; }
  [[nodiscard]] bool value() const noexcept { return (tables_[0][0] & 1U) != 0; }

  /// A round's polynomial, given each variable's latest challenge. Ask for the rounds in order,
  /// once each; the first round starts a new proof.
  [[nodiscard]] Polynomial message(const Round& round, std::span<const Element> point);

 private:
  [[nodiscard]] Polynomial sum_over_table(const Round& round, std::span<const Element> point) const;

  Formula formula_;
  Schedule schedule_;
  Progress progress_;
  /// Entry i is over the first i variables, the rest being quantified away.
  std::vector<TruthTable> tables_;
  FoldedTable folded_;
};

struct ProverOptions {
  /// What it gives to the honest proof. All the doubt is on the formula's value.
  double mass = 1;
  /// A lie can be accepted only through a challenge at which it agrees with the truth. Expecting
  /// those challenges, after a lie, is what makes it pass on every sequence.
  bool expects_luck = true;
  /// If set, it claims the wrong value, keeps up the lie until this round, counted from 0, and
  /// from then on looks for a lucky challenge to get away with it.
  std::optional<std::size_t> lies_until = {};
  Progress progress = {};
};

/// Says 1/2 during a formula, and then forecasts the proof of its value and fair challenges. Beyond
/// the prover's limits it says 1/2 throughout. Like Solver, it serves as a forecaster through
/// Truth, and poses a chosen formula through Scripted.
[[nodiscard]] std::unique_ptr<Nature> proving_nature(ProverOptions options = {});

}  // namespace forecheck::hardness
