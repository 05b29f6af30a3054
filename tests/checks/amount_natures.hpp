#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "forecheck/core/random.hpp"
#include "support/amounts.hpp"

namespace forecheck {

/// Makes a record of a simulated amount, with the forecasts of somebody.
struct AmountStory {
  std::string_view name;
  std::function<AmountRecord(RandomStream& coins, std::size_t rows)> tell;
  bool is_truth = true;
};

/// Whoever forecasts these knows only the past and the calendar.
[[nodiscard]] std::span<const AmountStory> ignorant_stories();

/// An autoregression, forecast by one who also sees half of each innovation's variance. Its
/// intervals are `width` times as wide as they should be.
[[nodiscard]] AmountRecord informed_record(RandomStream& coins, std::size_t rows, Form form,
                                           double width = 1, double bias = 0);

[[nodiscard]] Form five_quantiles();

}  // namespace forecheck
