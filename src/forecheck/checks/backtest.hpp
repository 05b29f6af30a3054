#pragma once

#include <cstdint>

#include "forecheck/checks/check.hpp"

namespace forecheck {

enum class Backtest : std::uint8_t { kKupiec, kChristoffersen, kTrafficLight };

/// A classical test of how often an amount missed its interval, or broke its value at risk.
class BacktestCheck final : public Check {
 public:
  explicit BacktestCheck(Backtest which, double level = kDefaultLevel);

  [[nodiscard]] Verdict judge(Figures& figures, RandomStream& coins) override;
  [[nodiscard]] Verdict judge(Figures& figures) const;

 private:
  Backtest which_;
  double level_;
};

}  // namespace forecheck
