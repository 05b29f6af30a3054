#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "forecheck/core/frame.hpp"
#include "forecheck/core/kind.hpp"

namespace forecheck {

/// The index of the class that happened. In a binary record, 1 is the event.
using Outcome = std::uint16_t;

/// Fills the numbers of a row that has an outcome but no forecast. Such a row is history only.
inline constexpr double kNoForecast = std::numeric_limits<double>::quiet_NaN();

/// The probability that one forecast gives to a class.
[[nodiscard]] inline double probability_of(std::span<const double> forecast,
                                           std::size_t outcome) noexcept {
  if (forecast.size() > 1) return forecast[outcome];
  // Arithmetic, since a branch on the outcome would be mispredicted half the time.
  const auto happened = static_cast<double>(outcome);
  return (1 - happened) + (2 * happened - 1) * forecast[0];
}

struct Stated;

/// A view of one forecaster's forecasts and the outcomes, in time order, as columns.
struct Record {
  Kind kind = {};
  std::span<const Outcome> outcomes = {};
  std::span<const double> forecasts = {};  ///< width() numbers a row.
  std::span<const double> baseline = {};   ///< A rival to beat, laid out alike. May be empty.
  Frame frame = {};
  // In a record of amounts, every outcome is of class 0, and a forecast is a place in a Stated.
  std::span<const double> amounts = {};
  const Stated* stated = nullptr;
  const Stated* baseline_stated = nullptr;

  [[nodiscard]] std::size_t rows() const noexcept { return outcomes.size(); }
  [[nodiscard]] std::size_t width() const noexcept { return kind.width(); }
  [[nodiscard]] std::span<const double> forecast(std::size_t row) const noexcept {
    return forecasts.subspan(row * width(), width());
  }
  [[nodiscard]] bool has_forecast(std::size_t row) const noexcept {
    return !std::isnan(forecasts[row * width()]);
  }

  [[nodiscard]] std::size_t steps() const noexcept {
    return frame.step_ends.empty() ? rows() : frame.step_ends.size();
  }
  /// The first row of a step; step_begin(steps()) is rows().
  [[nodiscard]] std::size_t step_begin(std::size_t step) const noexcept {
    if (frame.step_ends.empty()) return step;
    return step == 0 ? 0 : frame.step_ends[step - 1];
  }
  [[nodiscard]] std::size_t step_of(std::size_t row) const noexcept;
  [[nodiscard]] bool rows_share_steps() const noexcept { return steps() < rows(); }

  /// The record as it stood after its first `count` steps.
  [[nodiscard]] Record first_steps(std::size_t count) const noexcept;
};

}  // namespace forecheck
