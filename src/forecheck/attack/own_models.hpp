#pragma once

#include <cstddef>
#include <cstdint>

#include "forecheck/attack/result.hpp"
#include "forecheck/checks/check.hpp"
#include "forecheck/core/factory.hpp"
#include "forecheck/core/panel.hpp"
#include "forecheck/core/progress.hpp"

namespace forecheck {

/// Games in which one of the user's forecasters is right: each outcome is drawn from its forecast.
struct IfRight {
  Factory<Check> check;
  Factory<Forecaster> attacker;  ///< Plays the same outcomes.
  std::size_t days = 0;
  std::uint64_t trials = 0;
  std::uint64_t seed = 0;

  /// Games take its forecasts in turn, and go round if they run out. It needs at least one.
  [[nodiscard]] OwnModel play(const Dataset& dataset, const ForecastColumn& model,
                              const Progress& progress = {}) const;
};

}  // namespace forecheck
