#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/numerics/law.hpp"

namespace forecheck::amount {

/// The levels of a fan chart.
inline constexpr std::array kCutLevels = {0.05, 0.25, 0.5, 0.75, 0.95};

/// One forecast at a time, whatever its form.
class Forecast {
 public:
  explicit Forecast(const AmountColumn& column) : column_(column) {}

  /// Moves to a row's forecast.
  Forecast& at(std::size_t row);

  [[nodiscard]] const Form& form() const noexcept { return column_.form(); }
  /// The quantiles, the members that are present in rising order, or the parameters.
  [[nodiscard]] std::span<const double> values() const noexcept { return values_; }
  [[nodiscard]] Law law() const { return {form(), values_}; }

  /// The levels between which y fell. If the forecast is the truth, or an ensemble of draws from
  /// it, they hold a uniform variable, whatever the ties: so nothing needs randomising.
  [[nodiscard]] Interval ranks(double y) const;

  /// Between quantiles or members it is interpolated, and beyond them it is the outermost.
  [[nodiscard]] double quantile(double wanted) const;

 private:
  [[nodiscard]] double level(std::size_t index) const noexcept;

  AmountColumn column_;
  std::vector<double> members_;
  std::span<const double> values_;
};

/// The index of the nearest of some rising levels.
[[nodiscard]] std::size_t nearest_level(std::span<const double> levels, double level);

/// The levels at which a form's calibration is tested: those that it has, near the usual ones.
[[nodiscard]] std::vector<double> tested_levels(const Form& form);

/// Those of some rising levels that are below a half and have their mirror image among them.
[[nodiscard]] std::vector<double> lower_ends(std::span<const double> levels);

/// For each row of a record without gaps: the latest row of its series that had resolved when it
/// was forecast, or kNoRow.
[[nodiscard]] std::vector<RowIndex> last_known_rows(const Record& scored);

}  // namespace forecheck::amount
