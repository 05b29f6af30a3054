#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/random.hpp"

// Natures with a pattern in time, and forecasters who learn from past outcomes alone.

namespace forecheck {

enum class Climate : std::uint8_t {
  kIid,
  kRare,
  kMarkov1,
  kMarkov3,
  kDrift,
  kSeasonal,
  kTrend,
  kRegimes,
  kSeasonalPersistent
};
inline constexpr std::size_t kClimates = 9;

[[nodiscard]] std::vector<Outcome> draw_outcomes(Climate climate, std::size_t days,
                                                 RandomStream& coins);

enum class Learner : std::uint8_t { kBaseRate, kOrder1, kOrder3, kAverage, kDiscounted };
inline constexpr std::array kLearners = {Learner::kBaseRate, Learner::kOrder1, Learner::kOrder3,
                                         Learner::kAverage, Learner::kDiscounted};

[[nodiscard]] std::vector<double> learn(Learner learner, std::span<const Outcome> outcomes);

/// The forecasts of Bayes' rule, given the very model that Climate::kRegimes draws from.
[[nodiscard]] std::vector<double> filter_regimes(std::span<const Outcome> outcomes);

}  // namespace forecheck
