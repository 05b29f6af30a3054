#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "forecheck/core/random.hpp"

namespace forecheck {

/// One round's weights on the natures: weight j is proportional to exp(-step penalties[j]).
/// Multiplicative weights gives them in this form, which is exact, short, and cannot underflow.
struct Round {
  double chance = 0;  ///< That the cheater follows this round.
  double step = 0;
  std::vector<std::uint32_t> penalties = {};

  /// They sum to 1. None is below exp(-500) times the largest, so every nature stays possible.
  [[nodiscard]] std::vector<double> weights() const;

  bool operator==(const Round&) const = default;
};

/// All that a cheater is. It draws one round, once, and for a whole game forecasts as the Bayes
/// mixture of the natures under that round's weights (Chung, Lui and Pass, Theorem 10).
struct Strategy {
  std::string check = {};  ///< What it was built to pass, as a catalog string.
  std::size_t days = 0;
  std::size_t classes = 2;
  std::size_t state_bits = 0;
  /// Catalog strings. If there are none, the natures are all 2^days binary sequences, in the order
  /// of the numbers that they spell with the first day as the highest digit.
  std::vector<std::string> natures = {};
  std::vector<Round> rounds = {};
  /// Any other cheat, as a catalog string. It then has no natures, rounds or state bits.
  std::string forecaster = {};
  /// For amounts, the quantiles that it forecasts. It then has 0 classes.
  std::vector<double> levels = {};

  /// A day takes a turn for its outcome and one for each bit of public state.
  [[nodiscard]] std::size_t turns() const noexcept { return days * (1 + state_bits); }
  [[nodiscard]] const Round& draw_round(RandomStream& coins) const;

  bool operator==(const Strategy&) const = default;
};

}  // namespace forecheck
