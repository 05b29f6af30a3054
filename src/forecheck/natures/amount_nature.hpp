#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/natures/noise.hpp"

namespace forecheck {

/// A nature whose outcomes are numbers: a mean, a season, and an autoregression whose noise follows
/// GARCH(1, 1) (Bollerslev 1986). Saved cheaters name its settings, so those must never change.
struct AmountNature {
  enum class Secret : std::uint8_t { kNone, kMean, kSpread };

  double mean = 0;
  double sd = 1;  ///< Of a day's noise, in the long run.
  Noise noise = Noise();
  double persistence = 0;
  double amplitude = 0;
  double period = 7;
  double phase = 0;
  double shock = 0;
  double memory = 0;
  bool counts = false;  ///< Outcomes are rounded to whole numbers, from 0.
  /// The truth sees half the variance of normal noise, or the spread that makes Student's t normal.
  Secret secret = Secret::kNone;

  /// What past outcomes tell of the next, before it is rounded.
  struct State {
    double centre;
    double scale;
    double usual;  ///< The mean and the season alone.
    double day = 0;
  };

  [[nodiscard]] State start() const noexcept { return {usual_on(0), sd, usual_on(0)}; }
  void observe(State& state, double outcome) const noexcept;
  /// The density of the next outcome or, for counts, its probability.
  [[nodiscard]] double likelihood(const State& state, double outcome) const noexcept;
  [[nodiscard]] double rounded(double value) const noexcept {
    return counts ? std::max(0.0, std::ceil(value - 0.5)) : value;
  }

  /// Fills in the outcomes and, for each day, the centre and the scale that the truth knew. Its
  /// noise is then true_noise().
  void draw(RandomStream coins, std::span<double> outcomes, std::span<State> truth) const;
  [[nodiscard]] Noise true_noise() const { return secret == Secret::kNone ? noise : Noise(); }

 private:
  [[nodiscard]] double usual_on(double day) const noexcept;
};

/// A nature in a game where these quantiles are forecast.
struct QuantileNature : AmountNature {
  QuantileNature(const AmountNature& nature, std::span<const double> asked);

  std::vector<double> levels;          ///< Rising.
  std::vector<double> public_offsets;  ///< The quantiles of `noise`,
  std::vector<double> true_offsets;    ///< and of true_noise().
};

}  // namespace forecheck
