#include <ecm.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <stdexcept>
#include <utility>

#include "forecheck/core/arguments.hpp"
#include "forecheck/core/thread_scope.hpp"
#include "forecheck/hardness/factoring/factoring.hpp"

namespace forecheck::hardness {
namespace {

/// Says whether time is up. It may throw, to cancel the job.
using Expired = std::function<bool()>;

/// GMP-ECM's callback takes no argument, so it finds its question here.
using CurveScope = ThreadScope<const Expired>;

/// What one curve of Lenstra's method finds: a divisor, which may be 1 or the whole number.
Integer try_curve(Integer number, unsigned long sigma, double bound, const Expired& expired) {
  std::exception_ptr thrown;  // It must not unwind through C.
  const Expired guarded = [&] {
    try {
      return thrown || expired();
    } catch (...) {
      thrown = std::current_exception();
      return true;
    }
  };
#ifdef __SANITIZE_ADDRESS__
  const __lsan::ScopedDisabler not_ours;  // GMP-ECM 7.0.5 leaks five integers a curve.
#endif
  ecm_params curve;
  ecm_init(curve);
  curve->param = ECM_PARAM_SUYAMA;  // The default family never calls back in stage 1.
  curve->repr = ECM_MOD_NOBASE2;    // The code for Fermat numbers is not safe on threads.
  curve->use_ntt = 0;               // It is slower at these sizes.
  curve->stop_asap = [] { return static_cast<int>((*CurveScope::current())()); };
  mpz_set_ui(curve->sigma, sigma);
  Integer divisor;
  const CurveScope scope(&guarded);
  const int found = ecm_factor(divisor.get_mpz_t(), number.get_mpz_t(), bound, curve);
  ecm_clear(curve);
  if (thrown) std::rethrow_exception(thrown);
  if (ECM_ERROR_P(found)) throw std::runtime_error("GMP-ECM failed on " + number.get_str());
  return ECM_FACTOR_FOUND_P(found) ? divisor : 1;
}

/// Of a composite with no small prime. The curves are the same on every run.
std::optional<Integer> proper_divisor(const Integer& number, const Expired& expired) {
  // Curves cannot split a prime's square, and would be slow on any large root.
  if (mpz_perfect_power_p(number.get_mpz_t()) != 0) {
    Integer root;
    for (unsigned long exponent = 2;; ++exponent) {
      if (mpz_root(root.get_mpz_t(), number.get_mpz_t(), exponent) != 0) return root;
    }
  }
  constexpr unsigned long kFirstSigma = 6;  // Some smaller ones give singular curves.
  double misses = 0;
  for (unsigned long sigma = kFirstSigma; !expired(); ++sigma) {
    // A smooth fit to the bounds and counts of curves in Table 1 of GMP-ECM's README.
    const double bound = 100 + misses * (50 + 0.4 * misses);
    Integer divisor = try_curve(number, sigma, bound, expired);
    if (1 < divisor && divisor < number) return divisor;
    misses = divisor == 1 ? misses + 1 : 0;  // Too high a bound finds all the primes at once.
  }
  return std::nullopt;
}

std::vector<unsigned long> primes_below(unsigned long end) {
  std::vector<unsigned long> primes;
  std::vector<bool> composite(end);
  for (unsigned long n = 2; n < end; ++n) {
    if (composite[n]) continue;
    primes.push_back(n);
    for (unsigned long multiple = n * n; multiple < end; multiple += n) composite[multiple] = true;
  }
  return primes;
}

std::optional<Factors> factor_until(Integer number, const Expired& expired) {
  static const std::vector<unsigned long> small_primes = primes_below(1U << 16U);
  Factors factors;
  for (const unsigned long d : small_primes) {
    if (d * d > number) break;
    for (; mpz_divisible_ui_p(number.get_mpz_t(), d) != 0; number /= d) factors.emplace_back(d);
  }
  std::vector<std::pair<Integer, std::size_t>> powers = {{number, 1}};
  while (!powers.empty()) {
    auto [base, exponent] = std::move(powers.back());
    powers.pop_back();
    if (is_prime(base)) {
      factors.insert(factors.end(), exponent, base);
    } else if (base > 1) {
      const auto divisor = proper_divisor(base, expired);
      if (!divisor) return std::nullopt;
      const auto times = mpz_remove(base.get_mpz_t(), base.get_mpz_t(), divisor->get_mpz_t());
      powers.emplace_back(base, exponent);
      powers.emplace_back(*divisor, exponent * times);
    }
  }
  std::ranges::sort(factors, std::less<>());
  return factors;
}

}  // namespace

Factorer::Factorer(double seconds, Progress progress)
    : seconds_(require_between("the deadline in seconds", seconds, 0.001, 1e6)),
      progress_(std::move(progress)) {}

std::optional<Factors> Factorer::factor(const Integer& number) {
  // These take milliseconds, so threads need not queue for them, nor results depend on the clock.
  if (number.fits_ulong_p()) return factor_until(number, [] { return false; });
  const std::scoped_lock lock(guard_);
  if (number != last_number_) {
    using Clock = std::chrono::steady_clock;
    const auto deadline = Clock::now() + std::chrono::duration<double>(seconds_);
    last_factors_ = factor_until(number, [&] {
      progress_.update("factoring", 0, 0);
      return Clock::now() > deadline;
    });
    last_number_ = number;
  }
  return last_factors_;
}

}  // namespace forecheck::hardness
