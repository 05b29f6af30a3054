#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "forecheck/core/forecaster.hpp"

// Forecasters of amounts that know nothing, for games. Saved cheaters name them and their settings,
// so what those do must never change.
namespace forecheck {

inline constexpr auto kAmountDecoys = std::to_array<std::string_view>(
    {"climatology", "random_walk", "autoregression", "tracker", "coin"});

/// Empty if there is none of that name.
[[nodiscard]] AmountForecaster amount_decoy(std::string_view name, std::vector<double> levels);

/// Decides where each outcome will fall, by putting every quantile far above or far below it. Each
/// tail gets `misses` times its share, on the days after a miss as on the others.
[[nodiscard]] AmountForecaster rigged(std::vector<double> levels, double misses);

/// How a cheat moves another forecaster's quantiles.
struct MissSteering {
  double misses = 1;  ///< What it aims to give each tail, in times its share.
  /// At 1, it spreads the misses that are left over the days that are left. At 0, it never looks.
  double pace = 1;

  /// Rewrites a game's quantiles, each day's from the earlier days alone.
  void retell(std::span<const double> levels, std::span<const double> outcomes,
              std::span<double> quantiles) const;

  bool operator==(const MissSteering&) const = default;
};

}  // namespace forecheck
