#include "forecheck/natures/public_state.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include "forecheck/natures/parameter_stream.hpp"

namespace forecheck {
namespace {

/// Walks down to a word, adding the mass of each branch to 0 that it passes by, and then its own.
template <class MassOfOne>
Mass cdf_by_branching(const WordShape& shape, Word word, const MassOfOne& mass_of_one) {
  Mass passed = 0;
  Mass own = shape.certainty();
  for (Prefix prefix; prefix.length < shape.word_bits();) {
    const Mass ones = mass_of_one(prefix, own);
    const bool one = ((word >> (shape.state_bits - prefix.length)) & 1U) == 1;
    if (one) passed += own - ones;
    own = one ? ones : own - ones;
    prefix = prefix.then(one);
  }
  return passed + own;
}

/// The stream is a good hash of its two keys.
std::uint64_t absorb(std::uint64_t key, std::uint64_t more) {
  return parameter_stream(key, more).bits();
}

}  // namespace

Word sample(const PublicStateNature& nature, std::span<const Word> history, Mass uniform) {
  Word word = 0;
  for (Word half = Word{1} << nature.shape().state_bits; half > 0; half /= 2) {
    if (nature.cdf(history, word + half - 1) <= uniform) word += half;
  }
  return word;
}

Mass true_forecast(const PublicStateNature& nature, std::span<const Word> history) {
  const WordShape& shape = nature.shape();
  return shape.certainty() - nature.cdf(history, (Word{1} << shape.state_bits) - 1);
}

BitChance flatten(const PublicStateNature& nature, std::span<const Word> history,
                  const Prefix& prefix) {
  const Word half = Word{1} << (nature.shape().state_bits - prefix.length);
  const Word first = prefix.bits * 2 * half;
  const Mass before = first == 0 ? 0 : nature.cdf(history, first - 1);
  const Mass through = nature.cdf(history, first + 2 * half - 1);
  if (through == before) return {};
  return {through - nature.cdf(history, first + half - 1), through - before};
}

Mass unflatten(const std::function<BitChance(const Prefix&)>& next_bit, const WordShape& shape,
               Word word) {
  return cdf_by_branching(shape, word, [&](const Prefix& prefix, Mass mass) {
    const BitChance chance = next_bit(prefix);
    return static_cast<Mass>(boost::multiprecision::uint256_t(mass) * chance.ones / chance.total);
  });
}

Mass RandomPublicState::cdf(std::span<const Word> history, Word word) const {
  constexpr unsigned kShareBits = 16;
  constexpr std::uint64_t kWhole = std::uint64_t{1} << kShareBits;
  constexpr std::uint64_t kLeast = kWhole / 50;
  const Word last = history.empty() ? 0 : history.back();
  std::uint64_t key = absorb(absorb(seed_, static_cast<std::uint64_t>(last >> 64U)),
                             static_cast<std::uint64_t>(last));
  return cdf_by_branching(shape(), word, [&](const Prefix& prefix, Mass mass) {
    key = absorb(key, static_cast<std::uint64_t>(prefix.bits & 1U));
    return (mass * (kLeast + key % (kWhole - 2 * kLeast))) >> kShareBits;
  });
}

void FlattenedNature::start(std::size_t /*horizon*/) {
  history_.clear();
  today_ = {};
}

void FlattenedNature::distribution(std::span<double> next) const {
  const BitChance chance = flatten(*original_, history_, today_);
  next[0] = static_cast<double>(chance.ones) / static_cast<double>(chance.total);
}

void FlattenedNature::observe(Outcome outcome) {
  today_ = today_.then(outcome == 1);
  if (today_.length < original_->shape().word_bits()) return;
  history_.push_back(today_.bits);
  today_ = {};
}

}  // namespace forecheck
