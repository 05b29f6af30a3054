#pragma once

#include <cstddef>

#include "forecheck/core/factory.hpp"
#include "forecheck/core/forecaster.hpp"
#include "forecheck/core/nature.hpp"
#include "forecheck/natures/pool.hpp"

namespace forecheck {

/// Whatever draws the outcomes of a game.
struct SourceChoice {
  /// Its `make` is empty if the source is not a nature, and so has no true forecast.
  PoolMember nature;
  /// Set only in that case.
  Factory<Source> other = {};
};

struct ForecasterChoice {
  /// Empty for `truth`, which is made from each nature that it plays.
  Factory<Forecaster> make;
  /// False promises that the same outcomes always draw the same forecasts from it.
  bool uses_coins = true;
  /// If there are any, it reads public state, and plays the flattened game with that many bits.
  std::size_t state_bits = 0;
  /// The length of game that it was built for, or 0 if any will do.
  std::size_t days = 0;
  /// Set in place of `make` in a game on amounts.
  AmountForecaster of_amounts = {};

  [[nodiscard]] bool is_truth() const noexcept { return !make && !of_amounts; }
};

}  // namespace forecheck
