#pragma once

#include <cstdint>

#include "forecheck/checks/check.hpp"

namespace forecheck {

enum class MissTest : std::uint8_t { kKupiec, kChristoffersen, kTrafficLight };

/// A classical test of how often an amount missed its interval, or broke its value at risk.
class MissCheck final : public Check {
 public:
  explicit MissCheck(MissTest which, double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
  [[nodiscard]] Verdict judge(Figures& figures) const;

 private:
  MissTest which_;
  double level_;
};

}  // namespace forecheck
