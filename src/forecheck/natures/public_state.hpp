#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/core/nature.hpp"

// Natures with public state (Chung, Lui and Pass, appendices F and F.1). All of it is in exact
// integers: with 64 bits of state, a difference of two doubles would cancel to zero.

namespace forecheck {

/// One day: the outcome as the highest bit, then the state bits.
using Word = __uint128_t;
/// A probability, in units of 2^-precision.
using Mass = __uint128_t;

inline constexpr std::size_t kMaxStateBits = 64;
inline constexpr std::size_t kMaxPrecision = 110;

struct WordShape {
  std::size_t state_bits = 0;
  std::size_t precision = 0;

  [[nodiscard]] std::size_t word_bits() const noexcept { return 1 + state_bits; }
  [[nodiscard]] Mass certainty() const noexcept { return Mass{1} << precision; }
};

/// A nature that publishes a state with each outcome. Forecasters may read it; checks never do.
class PublicStateNature {
 public:
  explicit PublicStateNature(const WordShape& shape) : shape_(shape) {}
  virtual ~PublicStateNature() = default;

  [[nodiscard]] const WordShape& shape() const noexcept { return shape_; }

  /// The mass of the next day's words up to and including `word`. It never falls, and ends at
  /// certainty.
  [[nodiscard]] virtual Mass cdf(std::span<const Word> history, Word word) const = 0;

 private:
  WordShape shape_;
};

/// The least word whose CDF exceeds `uniform`, a mass below certainty, in word_bits() calls.
[[nodiscard]] Word sample(const PublicStateNature& nature, std::span<const Word> history,
                          Mass uniform);

/// The mass of the outcome 1.
[[nodiscard]] Mass true_forecast(const PublicStateNature& nature, std::span<const Word> history);

/// The first bits of a word.
struct Prefix {
  Word bits = 0;
  std::size_t length = 0;

  [[nodiscard]] Prefix then(bool one) const noexcept { return {2 * bits + Word{one}, length + 1}; }
};

/// The probability ones / total.
struct BitChance {
  Mass ones = 1;
  Mass total = 2;
};

/// The chance that a 1 follows the prefix; 1/2 if the prefix is impossible.
[[nodiscard]] BitChance flatten(const PublicStateNature& nature, std::span<const Word> history,
                                const Prefix& prefix);

/// The CDF of a word that is drawn a bit at a time. It is exact when every word's probability is a
/// multiple of 2^-precision; otherwise each branching rounds the mass of its 1 down.
[[nodiscard]] Mass unflatten(const std::function<BitChance(const Prefix&)>& next_bit,
                             const WordShape& shape, Word word);

/// A nature whose next word has a distribution that the seed picks for each value of the last one:
/// every bit, given those before it, is 1 with a chance from about 0.02 to 0.98.
class RandomPublicState final : public PublicStateNature {
 public:
  RandomPublicState(const WordShape& shape, std::uint64_t seed)
      : PublicStateNature(shape), seed_(seed) {}

  [[nodiscard]] Mass cdf(std::span<const Word> history, Word word) const override;

 private:
  std::uint64_t seed_;
};

/// The same words as an ordinary nature, a bit each turn, so that a day takes word_bits() turns.
class FlattenedNature final : public Nature {
 public:
  explicit FlattenedNature(std::shared_ptr<const PublicStateNature> original)
      : original_(std::move(original)) {}

  void start(std::size_t horizon) override;
  void distribution(std::span<double> next) const override;
  void observe(Outcome outcome) override;

 private:
  std::shared_ptr<const PublicStateNature> original_;
  std::vector<Word> history_;
  Prefix today_;
};

}  // namespace forecheck
