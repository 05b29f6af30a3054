#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "forecheck/core/progress.hpp"
#include "forecheck/hardness/integer.hpp"

namespace forecheck::hardness {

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

}  // namespace forecheck::hardness
