#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "forecheck/core/forecaster.hpp"
#include "forecheck/forecasters/tricks/bisector.hpp"
#include "forecheck/forecasters/tricks/padding.hpp"
#include "forecheck/forecasters/tricks/steering.hpp"
#include "forecheck/kinds/amounts/cheats.hpp"

namespace forecheck {

// The starts whose forecasts an attack already has.
inline constexpr std::string_view kTruthStart = "truth";
inline constexpr std::string_view kTrainedStart = "cheater";
inline constexpr std::string_view kBayesStart = "bayes";  ///< Round one: equal weights on the pool.
inline constexpr std::string_view kRiggedStart = "rigged";  ///< For amounts.

/// A forecaster to start from, and the tricks played on it, in this order.
struct Recipe {
  std::string start = std::string(kBayesStart);  ///< One of the above, or a decoy.
  std::vector<double> constant = {};             ///< What the start "constant" says.
  std::optional<Padding> padding = {};
  std::optional<Bisection> bisection = {};
  std::optional<Steering> steering = {};
  /// For amounts: the only trick, or what the start "rigged" aims at.
  std::optional<MissSteering> misses = {};

  [[nodiscard]] static Recipe of(std::string_view start) { return {.start = std::string(start)}; }

  /// The catalog's name for its chief trick, or for its start if it has none.
  [[nodiscard]] std::string name() const;
  /// A catalog string, in which `bayes` stands for that start.
  [[nodiscard]] std::string spec(std::string_view bayes = kBayesStart) const;
  [[nodiscard]] bool hedges() const;
  [[nodiscard]] bool bisects() const { return bisection && bisection->width > 0; }

  [[nodiscard]] std::vector<std::unique_ptr<Trick>> tricks() const;
  /// Null if its start is one whose forecasts an attack already has.
  [[nodiscard]] std::unique_ptr<Forecaster> forecaster() const;

  /// The start alone, on amounts. Empty if an attack already has its forecasts.
  [[nodiscard]] AmountForecaster start_on(const std::vector<double>& levels) const;
  [[nodiscard]] bool steers_misses() const { return misses && start != kRiggedStart; }

  bool operator==(const Recipe&) const = default;
};

/// The starts that need no pool and no setting: the audit's decoys.
[[nodiscard]] std::vector<std::string> plain_starts(std::size_t classes, bool with_coins);

}  // namespace forecheck
