#include "forecheck/hardness/permutation/permutation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/hardness/players.hpp"

namespace forecheck::hardness {
namespace {

/// 2^2048 - 2^1984 - 1 + 2^64 (floor(2^1918 pi) + 124476). The RFC's generator, 2, is a square and
/// would give no permutation.
constexpr const char* kRfc3526Prime =
    "FFFFFFFFFFFFFFFFC90FDAA22168C234C4C6628B80DC1CD129024E088A67CC74020BBEA63B139B22514A0879"
    "8E3404DDEF9519B3CD3A431B302B0A6DF25F14374FE1356D6D51C245E485B576625E7EC6F44C42E9A637ED6B"
    "0BFF5CB6F406B7EDEE386BFB5A899FA5AE9F24117C4B1FE649286651ECE45B3DC2007CB8A163BF0598DA4836"
    "1C55D39A69163FA8FD24CF5F83655D23DCA3AD961C62F356208552BB9ED529077096966D670C354E4ABC9804"
    "F1746C08CA18217C32905E462E36CE3BE39E772C180E86039B2783A2EC07A28FB5C55DF06F4C52C9DE2BCBF6"
    "955817183995497CEA956AE515D2261898FA051015728E5A8AACAA68FFFFFFFFFFFFFFFF";

Integer safe_prime(std::size_t bits, const Progress& progress) {
  if (bits == kSecureBits) return Integer(kRfc3526Prime, 16);
  if (bits < 3 || bits > kMostSearchedBits) {
    throw InputError(fmt::format("the permutation has {} bits", bits),
                     fmt::format("Give from 3 to {} bits, or {}.", kMostSearchedBits, kSecureBits));
  }
  Integer small_primes;  // All below half the candidate, so that a common factor rules it out.
  mpz_primorial_ui(small_primes.get_mpz_t(), 2 * bits - 1);
  // The start is a multiple of 12, and every safe prime above 7 is 11 more than one.
  for (Integer prime = (Integer(3) << (bits - 1)) + 11;; prime += 12) {
    const Integer half = prime / 2;
    if (gcd(prime * half, small_primes) != 1) continue;
    progress.update("finding a prime", 0, 0);
    if (is_prime(half) && is_prime(prime)) return prime;
  }
}

std::uint64_t product(std::uint64_t a, std::uint64_t b, std::uint64_t modulus) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b % modulus);
}

}  // namespace

Permutation::Permutation(std::size_t bits, const Progress& progress)
    : bits_(bits), prime_(safe_prime(bits, progress)), generator_(2) {
  // Modulo a safe prime, every non-square but -1 is a primitive root.
  while (mpz_legendre(generator_.get_mpz_t(), prime_.get_mpz_t()) != -1) ++generator_;
}

Integer Permutation::apply(Integer x) const {
  do {
    x = power_modulo(generator_, x, prime_) - 1;
  } while (width_of(x) > bits_);
  return x;
}

std::uint64_t Permutation::logarithm(std::uint64_t power_of_g) const {
  const std::uint64_t p = prime_.get_ui();
  const auto stride = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(p))) + 1;
  std::call_once(stepped_, [&] {
    for (std::uint64_t exponent = 0, value = 1; exponent < stride; ++exponent) {
      baby_steps_.emplace_back(value, exponent);
      value = product(value, generator_.get_ui(), p);
    }
    std::ranges::sort(baby_steps_);
  });
  const std::uint64_t giant_step = power_modulo(generator_, p - 1 - stride, prime_).get_ui();
  for (std::uint64_t skipped = 0;; skipped += stride) {
    const auto found = std::ranges::lower_bound(baby_steps_, std::pair(power_of_g, 0UL));
    if (found != baby_steps_.end() && found->first == power_of_g) return skipped + found->second;
    power_of_g = product(power_of_g, giant_step, p);
  }
}

std::optional<Integer> Permutation::invert(const Integer& image) const {
  if (bits_ > kMostInvertibleBits) return std::nullopt;
  std::uint64_t x = image.get_ui();
  do {
    x = logarithm(x + 1);
  } while (x >> bits_ != 0);
  return x;
}

Bits Permutation::script(const Integer& advice) const {
  if (width_of(advice) > bits_) {
    throw InputError(fmt::format("the advice has {} bits", width_of(advice)),
                     fmt::format("Give a number below 2^{}.", bits_));
  }
  Bits days;
  append_fixed(days, apply(advice), bits_);
  append_fixed(days, advice, bits_);
  return days;
}

PermutationSizes paper_sizes(std::size_t days, double exponent) {
  require_between("days", static_cast<double>(days), 4, 0x1p32);
  const double log_days = std::log2(static_cast<double>(days));
  const double bits =
      std::ceil(std::pow(log_days, 2 / require_between("exponent", exponent, 0.1, 1)));
  if (2 * bits > static_cast<double>(days)) {
    throw InputError(
        fmt::format("the paper's {:.0f} bits and their image do not fit in {} days", bits, days),
        "Raise the exponent or the days.");
  }
  return {static_cast<std::size_t>(bits), std::exp2(-log_days * log_days / 2)};
}

Part PermutationReferee::begin(std::size_t /*horizon*/) {
  days_.clear();
  return Part::kQuestion;
}

Part PermutationReferee::after(Outcome bit) {
  days_.push_back(bit);
  const std::size_t bits = permutation_->bits();
  if (days_.size() < 2 * bits) return days_.size() < bits ? Part::kQuestion : Part::kAnswer;
  const Integer image = permutation_->apply(to_integer(BitSpan(days_).last(bits)));
  return image == to_integer(BitSpan(days_).first(bits)) ? Part::kSolved : Part::kVoid;
}

std::unique_ptr<Check> permutation_check(const SharedPermutation& permutation, double epsilon) {
  const double too_few = std::floor(-std::log2(require_epsilon(epsilon)));
  if (static_cast<double>(permutation->bits()) <= too_few) {
    throw InputError(fmt::format("with {} bits and epsilon {}, always saying 1/2 would pass",
                                 permutation->bits(), epsilon),
                     fmt::format("Give {} bits or more, or a larger epsilon.", too_few + 1));
  }
  return std::make_unique<AnswerCheck>(std::make_unique<PermutationReferee>(permutation), epsilon,
                                       "Its forecasts were enough to invert the permutation.");
}

std::unique_ptr<Nature> permutation_solver(const SharedPermutation& permutation, double mass) {
  auto solve = [permutation, asked = Bits(),
                answer = std::optional<Bits>()](BitSpan question) mutable {
    if (std::ranges::equal(question, asked)) return answer;  // A restart does not pay twice.
    asked.assign(question.begin(), question.end());
    if (const auto preimage = permutation->invert(to_integer(question))) {
      append_fixed(answer.emplace(), *preimage, question.size());
    }
    return answer;
  };
  return std::make_unique<Solver>(std::make_unique<PermutationReferee>(permutation),
                                  std::move(solve), mass);
}

}  // namespace forecheck::hardness
