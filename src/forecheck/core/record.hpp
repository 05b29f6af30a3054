#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "forecheck/core/amounts.hpp"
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

/// A view of one forecaster's forecasts and the outcomes, in time order, as columns. Where
/// the outcomes are classes it has the first three columns, and otherwise it has `amounts`.
struct Record {
  Kind kind = {};
  std::span<const Outcome> outcomes = {};
  std::span<const double> forecasts = {};  ///< width() numbers a row.
  std::span<const double> baseline = {};   ///< A rival to beat, laid out alike. May be empty.
  Frame frame = {};
  AmountsOf<Viewed> amounts = {};

  [[nodiscard]] std::size_t rows() const noexcept {
    return outcomes.size() + amounts.outcomes.size();
  }
  [[nodiscard]] std::size_t width() const noexcept { return kind.width(); }
  /// How many trials a row stands for.
  [[nodiscard]] std::uint64_t trials(std::size_t row) const noexcept {
    return frame.timing.counted ? static_cast<std::uint64_t>(frame.weights[row]) : 1;
  }
  [[nodiscard]] std::uint64_t trials() const noexcept;
  [[nodiscard]] std::span<const double> forecast(std::size_t row) const noexcept {
    return forecasts.subspan(row * width(), width());
  }
  /// The numbers of one forecast of either kind.
  [[nodiscard]] std::span<const double> stated(std::size_t row) const noexcept {
    return kind.has_classes() ? forecast(row) : amounts.forecasts.at(row);
  }
  /// Those of every row, in a record of classes or in a game.
  [[nodiscard]] std::span<const double> stated() const noexcept {
    return kind.has_classes() ? forecasts : std::span<const double>(amounts.forecasts.all->numbers);
  }
  [[nodiscard]] bool has_forecast(std::size_t row) const noexcept {
    return kind.has_classes() ? !std::isnan(forecasts[row * width()]) : amounts.forecasts.has(row);
  }
  [[nodiscard]] bool has_baseline() const noexcept {
    return !baseline.empty() || amounts.baseline.all != nullptr;
  }
  /// It must have a baseline.
  [[nodiscard]] bool has_baseline(std::size_t row) const noexcept {
    return kind.has_classes() ? !std::isnan(baseline[row * width()]) : amounts.baseline.has(row);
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
