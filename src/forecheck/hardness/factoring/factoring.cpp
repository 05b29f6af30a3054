#include "forecheck/hardness/factoring/factoring.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/error.hpp"
#include "forecheck/core/text.hpp"

namespace forecheck::hardness {
namespace {

Integer random_prime(std::size_t width, RandomStream& coins) {
  for (;;) {
    Integer candidate = random_integer(width, coins);
    mpz_setbit(candidate.get_mpz_t(), width - 1);
    if (is_prime(candidate)) return candidate;
  }
}

}  // namespace

Integer parse_number(std::string_view digits) {
  const bool decimal = !digits.empty() && digits.find_first_not_of("0123456789") == digits.npos;
  Integer number(decimal ? std::string(digits) : "0", 10);
  if (number < 2) {
    throw InputError("the number to factor is " + in_quotes(digits),
                     "Give a whole number, 2 or more, in decimal digits alone.");
  }
  if (width_of(number) > kMostNumberBits) {
    throw InputError("the number to factor has " + count_of(width_of(number), "bit"),
                     "The limit is " + count_of(kMostNumberBits, "bit") + ".");
  }
  return number;
}

Bits factoring_question(const Integer& number) {
  Bits bits;
  append_gamma(bits, number);
  return bits;
}

Bits factoring_answer(const Factors& factors) {
  Bits bits;
  for (auto prime = factors.rbegin(); prime != factors.rend();) {
    const auto next = std::upper_bound(prime, factors.rend(), *prime, std::greater<>());
    append_gamma(bits, *prime);
    append_gamma(bits, static_cast<std::uint64_t>(next - prime));
    prime = next;
  }
  return bits;
}

Bits factoring_script(const Factors& factors) {
  Integer product = 1;
  for (const Integer& prime : factors) product *= prime;
  Bits script = factoring_question(product);
  const Bits answer = factoring_answer(factors);
  script.insert(script.end(), answer.begin(), answer.end());
  return script;
}

std::size_t factoring_days(std::size_t bits, bool padded) {
  return std::max(6 * bits, padded ? bits * bits * bits : 0);
}

Part FactoringReferee::begin(std::size_t horizon) {
  horizon_ = horizon;
  code_.clear();
  prime_.reset();
  falling_.clear();
  return Part::kQuestion;
}

Part FactoringReferee::after(Outcome bit) {
  const bool ended = code_.add(bit);
  if (code_.width() > kMostNumberBits) return Part::kVoid;
  if (!ended) return next();
  const Integer value = to_integer(code_.digits());
  code_.clear();
  if (next() == Part::kQuestion) {
    unfactored_ = value;
    const std::size_t bits = width_of(value);
    return value < 2 || (padded_ && horizon_ < bits * bits * bits) ? Part::kVoid : Part::kAnswer;
  }
  if (!prime_) {
    prime_ = value;
    const bool falls = falling_.empty() || value < falling_.back();
    return falls && unfactored_ % value == 0 && is_prime(value) ? Part::kAnswer : Part::kVoid;
  }
  // Dividing never builds a huge power, whatever exponent is claimed.
  const std::size_t exponent =
      mpz_remove(unfactored_.get_mpz_t(), unfactored_.get_mpz_t(), prime_->get_mpz_t());
  if (value != exponent) return Part::kVoid;
  falling_.insert(falling_.end(), exponent, *prime_);
  prime_.reset();
  return unfactored_ == 1 ? Part::kSolved : Part::kAnswer;
}

std::unique_ptr<Check> factoring_check(double epsilon, bool padded) {
  return std::make_unique<AnswerCheck>(std::make_unique<FactoringReferee>(padded), epsilon,
                                       "Its forecasts were enough to factor the number.");
}

std::unique_ptr<Nature> factoring_solver(std::shared_ptr<Factorer> factorer, double mass) {
  auto solve = [factorer = std::move(factorer)](BitSpan question) -> std::optional<Bits> {
    const auto factors = factorer->factor(to_integer(question));  // The leading zeros add nothing.
    if (!factors) return std::nullopt;
    return factoring_answer(*factors);
  };
  return std::make_unique<Solver>(std::make_unique<FactoringReferee>(), std::move(solve), mass);
}

std::size_t require_semiprime_bits(std::size_t bits) {
  constexpr double kFewest = 5;  // 21 = 7 x 3.
  require_between("bits", static_cast<double>(bits), kFewest, kMostSemiprimeBits);
  return bits;
}

Factors random_semiprime(std::size_t bits, RandomStream& coins) {
  require_semiprime_bits(bits);
  for (;;) {
    const Integer first = random_prime(bits / 2, coins);
    const Integer second = random_prime(bits - bits / 2, coins);
    if (first == second || width_of(first * second) != bits) continue;
    return {std::min(first, second), std::max(first, second)};
  }
}

HiddenScript semiprime_source(std::size_t bits) {
  require_semiprime_bits(bits);
  return HiddenScript(
      [bits](RandomStream& coins) { return factoring_script(random_semiprime(bits, coins)); });
}

}  // namespace forecheck::hardness
