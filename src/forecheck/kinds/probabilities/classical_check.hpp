#pragma once

#include <cstdint>

#include "forecheck/checks/check.hpp"
#include "forecheck/core/arguments.hpp"

namespace forecheck {

enum class Classical : std::uint8_t { kHosmerLemeshow, kSpiegelhalter, kKuiper, kKs };

[[nodiscard]] Verdict classical_verdict(Classical which, Figures& figures,
                                        double level = kDefaultLevel);

/// Passes when a classical calibration test's p-value is above the level. With more than two
/// classes it tests each against the rest, and multiplies the smallest p-value by their number
/// (Bonferroni).
class ClassicalCheck final : public Check {
 public:
  explicit ClassicalCheck(Classical which, double level = kDefaultLevel)
      : which_(which), level_(require_level(level)) {}

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& /*coins*/) override {
    return classical_verdict(which_, figures, level_);
  }

 private:
  Classical which_;
  double level_;
};

}  // namespace forecheck
