#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "forecheck/core/column.hpp"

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

  [[nodiscard]] bool is_quantiles() const noexcept { return type == Type::kQuantiles; }
  [[nodiscard]] bool is_ensemble() const noexcept { return type == Type::kEnsemble; }
  [[nodiscard]] bool is_distribution() const noexcept { return type > Type::kEnsemble; }
  /// One quantile, and not the median.
  [[nodiscard]] bool is_value_at_risk() const noexcept {
    return levels.size() == 1 && levels[0] != 0.5;
  }
  bool operator==(const Form&) const = default;
};

/// Levels that are this close are the same.
inline constexpr double kLevelTie = 1e-9;

/// One forecaster's forecasts of amounts, as they were read. A record holds only the place of each
/// row's forecast here, so sorting, joining and pairing rows never copies the matrix.
struct Stated {
  Form form;
  Column<double> numbers;  ///< `form.width` for each place.

  [[nodiscard]] std::span<const double> at(double place) const noexcept {
    return {numbers.data() + static_cast<std::size_t>(place) * form.width, form.width};
  }
};

}  // namespace forecheck
