#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace forecheck {

/// The index of the class that happened. In a binary record, 1 is the event.
using Outcome = std::uint8_t;
using RowIndex = std::uint32_t;

inline constexpr std::size_t kMaxClasses = 255;

/// Fills the numbers of a row that has an outcome but no forecast. Such a row is history only.
inline constexpr double kNoForecast = std::numeric_limits<double>::quiet_NaN();

/// Numbers in one forecast: Pr[1] alone for two classes, otherwise one for each class.
[[nodiscard]] constexpr std::size_t forecast_width(std::size_t classes) noexcept {
  return classes == 2 ? 1 : classes;
}

/// The probability that one forecast gives to a class.
[[nodiscard]] inline double probability_of(std::span<const double> forecast,
                                           std::size_t outcome) noexcept {
  if (forecast.size() > 1) return forecast[outcome];
  // Arithmetic, since a branch on the outcome would be mispredicted half the time.
  const auto happened = static_cast<double>(outcome);
  return (1 - happened) + (2 * happened - 1) * forecast[0];
}

/// What may be assumed about the order and dependence of a record's rows.
struct Timing {
  std::size_t lead = 1;      ///< Forecasts at step t knew the outcomes up to step t - lead.
  bool independent = false;  ///< Rows in one step are independent, given the past.
  bool ordered = true;       ///< False when the order of the rows means nothing.
};

/// A view of one forecaster's forecasts and the outcomes, in time order, as columns.
struct Record {
  std::size_t classes = 2;
  std::span<const Outcome> outcomes = {};
  std::span<const double> forecasts = {};  ///< width() numbers a row.
  std::span<const double> baseline = {};   ///< A rival to beat, laid out alike. May be empty.
  std::span<const RowIndex> step_ends =
      {};                                   ///< One past each step's last row. Empty: a row a step.
  std::span<const RowIndex> segments = {};  ///< Each row's segment, from 0. May be empty.
  std::span<const double> weights = {};     ///< For scores alone. May be empty.
  Timing timing = {};

  [[nodiscard]] std::size_t rows() const noexcept { return outcomes.size(); }
  [[nodiscard]] std::size_t width() const noexcept { return forecast_width(classes); }

  [[nodiscard]] std::span<const double> forecast(std::size_t row) const noexcept {
    return forecasts.subspan(row * width(), width());
  }
  [[nodiscard]] bool has_forecast(std::size_t row) const noexcept {
    return !std::isnan(forecasts[row * width()]);
  }

  [[nodiscard]] std::size_t steps() const noexcept {
    return step_ends.empty() ? rows() : step_ends.size();
  }
  /// The first row of a step; step_begin(steps()) is rows().
  [[nodiscard]] std::size_t step_begin(std::size_t step) const noexcept {
    if (step_ends.empty()) return step;
    return step == 0 ? 0 : step_ends[step - 1];
  }
  [[nodiscard]] bool rows_share_steps() const noexcept { return steps() < rows(); }

  /// The record as it stood after its first `count` steps.
  [[nodiscard]] Record first_steps(std::size_t count) const noexcept {
    const std::size_t kept = step_begin(count);
    const auto cut = [](auto column, std::size_t size) {
      return column.empty() ? column : column.first(size);
    };
    return {classes,
            cut(outcomes, kept),
            cut(forecasts, kept * width()),
            cut(baseline, kept * width()),
            cut(step_ends, count),
            cut(segments, kept),
            cut(weights, kept),
            timing};
  }
};

}  // namespace forecheck
