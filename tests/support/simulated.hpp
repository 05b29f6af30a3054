#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "forecheck/core/owned_record.hpp"
#include "forecheck/core/random.hpp"

namespace forecheck {

inline constexpr std::uint64_t kSeed = 1950;

/// ln 20: the evidence that a claim needs at the default level.
inline constexpr double kLogNeeded = 2.995732273553991;

[[nodiscard]] double draw_normal(RandomStream& coins);
[[nodiscard]] double draw_beta(RandomStream& coins, double a, double b);
[[nodiscard]] inline Outcome draw_event(RandomStream& coins, double chance) {
  return coins.uniform() < chance ? 1 : 0;
}

/// The probability whose logit is scale x logit(p) + shift.
[[nodiscard]] double on_logit_scale(double p, double scale, double shift);

/// Independent rows with forecasts from Beta(2, 2), and the truth on_logit_scale() of them.
[[nodiscard]] OwnedRecord beta_record(RandomStream& coins, std::size_t rows, double scale = 1,
                                      double shift = 0);

/// Independent rows whose forecasts are the truth, over any number of classes.
[[nodiscard]] OwnedRecord categorical_record(RandomStream& coins, std::size_t rows,
                                             std::size_t classes);

/// Groups a record's rows into steps of one size.
void make_steps(OwnedRecord& record, std::size_t rows_a_step);

/// The mean of value(coins) over seeded trials.
[[nodiscard]] double mean_of(std::size_t trials, const std::function<double(RandomStream&)>& value);

}  // namespace forecheck
