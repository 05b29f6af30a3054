#pragma once

#include <cstdint>

#include "forecheck/checks/check.hpp"

namespace forecheck {

enum class Diagnostic : std::uint8_t { kHosmerLemeshow, kSpiegelhalter, kKuiper, kKs };

/// Passes when a classical calibration test's p-value is above the level. With more than two
/// classes it tests each against the rest, and multiplies the smallest p-value by their number
/// (Bonferroni).
class ClassicalCheck final : public Check {
 public:
  explicit ClassicalCheck(Diagnostic diagnostic, double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;

 private:
  Diagnostic diagnostic_;
  double level_;
};

}  // namespace forecheck
