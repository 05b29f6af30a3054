#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "forecheck/natures/finite_memory.hpp"

namespace forecheck {

/// The event's probability on a day, counted from 0, of a game with the given horizon.
using Calendar = std::function<double(std::size_t day, std::size_t horizon)>;

/// mean + amplitude sin(2 pi (day / period + phase)). Throws InputError if that could leave [0, 1].
[[nodiscard]] Calendar seasonal(double mean, double amplitude, double period, double phase = 0);

/// `before`, then `after` once the share `at` of the horizon has passed.
[[nodiscard]] Calendar changepoint(double before, double after, double at);

/// 1/2 + beta or 1/2 - beta, as the seed has it, on an evenly spread share `alpha` of the days, and
/// otherwise 1/2: biased as little as Definition 17 of Chung, Lui and Pass allows.
[[nodiscard]] Calendar barely_biased(double alpha, double beta, std::uint64_t seed);

/// A binary nature that follows a calendar, except that with probability `persistence` it repeats
/// the last outcome.
class CalendarNature final : public FiniteMemoryNature {
 public:
  explicit CalendarNature(Calendar calendar, double persistence = 0);

  [[nodiscard]] std::size_t contexts() const override { return persistence_ > 0 ? 2 : 1; }
  void distribution_at(std::size_t horizon, std::size_t day, std::size_t context,
                       std::span<double> next) const override {
    next[0] =
        (1 - persistence_) * calendar_(day, horizon) + persistence_ * static_cast<double>(context);
  }

 private:
  Calendar calendar_;
  double persistence_;
};

}  // namespace forecheck
