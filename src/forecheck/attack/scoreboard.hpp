#pragma once

#include <cstddef>
#include <vector>

#include "forecheck/attack/certificate.hpp"
#include "forecheck/attack/result.hpp"

namespace forecheck::attacking {

/// One forecaster's pass rate on each nature.
struct Rates {
  std::vector<double> measured = {};
  std::vector<double> lower = {};  ///< Empty if the rates are exact.

  [[nodiscard]] double shown(std::size_t j) const { return lower.empty() ? measured[j] : lower[j]; }
  [[nodiscard]] double mean() const;
};

/// What the fresh games on one pool showed.
struct Scoreboard {
  Rates honest;
  Rates first_round;
  Rates cheater;
  Rates tuned;  ///< Empty if there was none.
  double bar = 0;
  std::vector<std::uint64_t> games = {};  ///< On each nature. Empty if the rates are exact.

  /// The bounds hold together, so that an attacker may be chosen by them.
  [[nodiscard]] static Scoreboard of(const CertificateTally& tally, std::uint64_t trials,
                                     double bar, double level);

  [[nodiscard]] const Rates& rates_of(const Recipe& finalist) const;
  [[nodiscard]] Standing standing_of(const Rates& attacker) const;
  [[nodiscard]] Headline headline_for(const Rates& attacker) const;
  /// Whether the rates would earn a worse headline than their bounds do.
  [[nodiscard]] bool lacks_games(const Rates& attacker) const;

  /// Certified, and best first. Among equals they keep their order.
  [[nodiscard]] std::vector<Attacker> rank(const std::vector<Recipe>& finalists) const;

  /// With no natures listed.
  [[nodiscard]] PoolResult summary(const Rates& attacker) const;
  /// With no names.
  [[nodiscard]] NatureResult nature(std::size_t j, const Rates& attacker) const;
};

}  // namespace forecheck::attacking
