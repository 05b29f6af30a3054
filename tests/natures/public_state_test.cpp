#include "forecheck/natures/public_state.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <vector>

namespace forecheck {
namespace {

constexpr WordShape kSmall = {.state_bits = 2, .precision = 8};
constexpr unsigned kWords = 8;
constexpr std::uint64_t kNatures = 10;

Mass mass_of(const PublicStateNature& nature, std::span<const Word> history, Word word) {
  return nature.cdf(history, word) - (word == 0 ? 0 : nature.cdf(history, word - 1));
}

/// The product of the flattened bits' chances, which has to come out whole.
Mass flattened_mass_of(const PublicStateNature& nature, std::span<const Word> history, Word word) {
  Mass numerator = kSmall.certainty();
  Mass denominator = 1;
  for (Prefix prefix; prefix.length < kSmall.word_bits();) {
    const BitChance chance = flatten(nature, history, prefix);
    const bool one = ((word >> (kSmall.state_bits - prefix.length)) & 1U) == 1;
    numerator *= one ? chance.ones : chance.total - chance.ones;
    denominator *= chance.total;
    prefix = prefix.then(one);
  }
  EXPECT_TRUE(numerator % denominator == 0);
  return numerator / denominator;
}

TEST(PublicState, AllPathsOfThreeDaysKeepTheirProbabilityWhenFlattenedAndUnflattened) {
  int impossible_paths = 0;
  for (std::uint64_t seed = 0; seed < kNatures; ++seed) {
    const RandomPublicState nature(kSmall, seed);
    Mass total = 0;
    for (unsigned path = 0; path < kWords * kWords * kWords; ++path) {
      const std::array<Word, 3> words = {path / kWords / kWords, path / kWords % kWords,
                                         path % kWords};
      Mass original = 1;
      Mass flattened = 1;
      for (std::size_t day = 0; day < words.size(); ++day) {
        const auto history = std::span(words).first(day);
        original *= mass_of(nature, history, words[day]);
        flattened *= flattened_mass_of(nature, history, words[day]);
        const auto next_bit = [&](const Prefix& prefix) {
          return flatten(nature, history, prefix);
        };
        ASSERT_TRUE(unflatten(next_bit, kSmall, words[day]) == nature.cdf(history, words[day]));
      }
      ASSERT_TRUE(flattened == original) << "seed " << seed << ", path " << path;
      total += original;
      impossible_paths += original == 0 ? 1 : 0;
    }
    EXPECT_TRUE(total == Mass{1} << 24U);
  }
  EXPECT_GT(impossible_paths, 0) << "words without mass are the hard case";
}

TEST(PublicState, SamplingWithEveryFractionReproducesTheCdfAndTheForecast) {
  for (std::uint64_t seed = 0; seed < kNatures; ++seed) {
    const RandomPublicState nature(kSmall, seed);
    for (Word last = 0; last < kWords; ++last) {
      const std::span<const Word> history(&last, 1);
      std::array<Mass, kWords> drawn{};
      for (Mass u = 0; u < kSmall.certainty(); ++u) {
        ++drawn.at(static_cast<std::size_t>(sample(nature, history, u)));
      }
      for (unsigned word = 0; word < kWords; ++word) {
        ASSERT_TRUE(drawn[word] == mass_of(nature, history, word));
      }
      EXPECT_TRUE(true_forecast(nature, history) == drawn[4] + drawn[5] + drawn[6] + drawn[7]);
    }
  }
}

/// Always the word 101, and it counts how often it is asked.
class Certain final : public PublicStateNature {
 public:
  Certain() : PublicStateNature(kSmall) {}
  [[nodiscard]] Mass cdf(std::span<const Word> /*history*/, Word word) const override {
    ++calls;
    return word >= 5 ? kSmall.certainty() : 0;
  }
  mutable int calls = 0;
};

TEST(PublicState, SamplingTakesACallABitAndAnImpossiblePrefixGoesOnFairly) {
  const Certain nature;
  EXPECT_TRUE(sample(nature, {}, 200) == 5);
  EXPECT_EQ(nature.calls, 3);
  const BitChance chance = flatten(nature, {}, {0, 1});
  EXPECT_TRUE(2 * chance.ones == chance.total && chance.total > 0);
}

TEST(PublicState, SixtyFourBitsOfStateLoseNothingWhereDoublesWouldCancel) {
  constexpr WordShape kLarge = {kMaxStateBits, kMaxPrecision};
  const auto nature = std::make_shared<RandomPublicState>(kLarge, 7);
  // Every other bit is the less likely, so that the word's mass is lost in a double's rounding.
  Prefix rare = Prefix{}.then(true);
  while (rare.length < kLarge.word_bits()) {
    const BitChance chance = flatten(*nature, {}, rare);
    rare = rare.then((2 * chance.ones < chance.total) == (rare.length % 2 == 0));
  }
  const Word word = rare.bits;
  ASSERT_TRUE(mass_of(*nature, {}, word) > 0);
  ASSERT_EQ(static_cast<double>(nature->cdf({}, word)),
            static_cast<double>(nature->cdf({}, word - 1)));

  FlattenedNature flattened(nature);
  flattened.start(kLarge.word_bits());
  double probability = 1;
  for (std::size_t left = kLarge.word_bits(); left-- > 0;) {
    double chance = 0;
    flattened.distribution({&chance, 1});
    const auto bit = static_cast<Outcome>((word >> left) & 1U);
    probability *= probability_of({&chance, 1}, bit);
    flattened.observe(bit);
  }
  EXPECT_NEAR(
      std::ldexp(probability, kMaxPrecision) / static_cast<double>(mass_of(*nature, {}, word)), 1,
      1e-12);
  const auto next_bit = [&](const Prefix& prefix) { return flatten(*nature, {}, prefix); };
  EXPECT_TRUE(unflatten(next_bit, kLarge, word) == nature->cdf({}, word));

  double tomorrow = 0;
  flattened.distribution({&tomorrow, 1});
  EXPECT_EQ(std::ldexp(tomorrow, kMaxPrecision),
            static_cast<double>(true_forecast(*nature, {&word, 1})));
  EXPECT_TRUE(true_forecast(*nature, {&word, 1}) != true_forecast(*nature, {}));
}

}  // namespace
}  // namespace forecheck
