#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <span>
#include <vector>

#include "forecheck/core/column.hpp"
#include "forecheck/core/frame.hpp"

namespace forecheck {

/// The scale on which amounts are judged.
enum class Transform : std::uint8_t { kNone, kLog1p, kSqrt };

[[nodiscard]] inline double transformed(double amount, Transform transform) noexcept {
  if (transform == Transform::kNone) return amount;
  return transform == Transform::kLog1p ? std::log1p(amount) : std::sqrt(amount);
}

[[nodiscard]] inline double untransformed(double value, Transform transform) noexcept {
  if (transform == Transform::kNone) return value;
  return transform == Transform::kLog1p ? std::expm1(value) : value * std::abs(value);
}

/// How a forecaster states its forecasts of an amount. Those of one panel may differ in it.
struct Form {
  enum class Type : std::uint8_t {
    kQuantiles,  ///< One for each of `levels`, never falling.
    kEnsemble,   ///< Members in any order. NaN is a missing one.
    // Distributions, with their parameters.
    kNormal,           ///< Mean, standard deviation.
    kLogistic,         ///< Location, scale.
    kLognormal,        ///< The logarithm's mean and standard deviation.
    kStudent,          ///< Location, scale, degrees of freedom.
    kGamma,            ///< Shape, rate.
    kPoisson,          ///< Mean.
    kNegativeBinomial  ///< Mean, size.
  };

  Type type = Type::kQuantiles;
  std::size_t width = 1;            ///< Numbers in one forecast.
  std::vector<double> levels = {};  ///< Rising.
  /// A distribution's mass below this is put on it.
  double floor = -std::numeric_limits<double>::infinity();
  /// Outcomes, quantiles and members have had it already. Parameters and the floor have not.
  Transform transform = Transform::kNone;
  double ceiling = std::numeric_limits<double>::infinity();  ///< As the floor, from above.
  /// One number, which may be meant as a mean or as a median. It is scored as the median.
  bool is_point = false;

  [[nodiscard]] bool is_quantiles() const noexcept { return type == Type::kQuantiles; }
  [[nodiscard]] bool is_ensemble() const noexcept { return type == Type::kEnsemble; }
  [[nodiscard]] bool is_distribution() const noexcept { return type > Type::kEnsemble; }
  [[nodiscard]] bool has_median() const noexcept {
    return !is_quantiles() || std::ranges::count(levels, 0.5) > 0;
  }
  /// One quantile, and not the median.
  [[nodiscard]] bool is_value_at_risk() const noexcept {
    return levels.size() == 1 && levels[0] != 0.5;
  }
  bool operator==(const Form&) const = default;
};

/// What stands for an infinite end of an interval, so that sums and squares stay finite.
inline constexpr double kLargestAmount = 1e100;

/// Levels that are this close are the same.
inline constexpr double kLevelTie = 1e-9;

/// Asks for the record to be read again, with every forecast checked.
struct NeedsChecking : std::exception {};

/// One forecaster's forecasts of amounts, as they were read.
struct AmountForecasts {
  Form form;
  Column<double> numbers;  ///< `form.width` for each place.
  /// Reading a large matrix twice would take half as long again. So for scores alone, the pass that
  /// scores it may also vouch for it, or else throw NeedsChecking.
  bool is_unchecked = false;

  [[nodiscard]] std::span<const double> at(std::size_t place) const noexcept {
    return {numbers.data() + place * form.width, form.width};
  }
};

/// Each row's place among those, so that sorting, joining and pairing rows never copies them.
template <template <class> class Of>
struct AmountColumnOf {
  const AmountForecasts* all = nullptr;  ///< Not owned. Null if there are none.
  Of<RowIndex> places = {};              ///< kNoRow is a gap. Empty if each row's is its number.

  [[nodiscard]] const Form& form() const noexcept { return all->form; }
  [[nodiscard]] bool has(std::size_t row) const noexcept {
    return places.empty() || places[row] != kNoRow;
  }
  [[nodiscard]] std::span<const double> at(std::size_t row) const noexcept {
    return all->at(places.empty() ? row : places[row]);
  }
  // Inlined, or GCC would drop the call as having no effect.
  [[gnu::always_inline]] void prefetch(std::size_t row) const noexcept {
    const std::span<const double> numbers = at(row);
    for (std::size_t j = 0; j < numbers.size(); j += 8) __builtin_prefetch(&numbers[j]);
    __builtin_prefetch(&numbers.back());
  }
};
using AmountColumn = AmountColumnOf<Viewed>;

/// One series, as it was known at one time of issue. A scale is NaN if too little was known.
struct Window {
  double absolute = 0;  ///< The mean error of repeating the last season.
  double squared = 0;
  double in_hindsight = 0;  ///< The first of those, on the whole series.
};

/// What a row's forecast was made from.
struct Origin {
  RowIndex window = kNoRow;
  RowIndex lead = 0;  ///< In the series' own steps, from 1.
};

/// A record's columns, where its outcomes are numbers.
template <template <class> class Of>
struct AmountsOf {
  Of<double> outcomes = {};
  AmountColumnOf<Of> forecasts = {};
  AmountColumnOf<Of> baseline = {};
  Of<Origin> origins = {};  ///< Only in a backtest.
  std::span<const Window> windows = {};
};

}  // namespace forecheck
