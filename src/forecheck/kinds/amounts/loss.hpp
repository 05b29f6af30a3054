#pragma once

#include <optional>
#include <span>
#include <vector>

#include "forecheck/kinds/amounts/forecast.hpp"
#include "forecheck/stats/ranking/differences.hpp"

namespace forecheck::amount {

/// What forecasters are compared by: the WIS at these levels or, if there are none, the CRPS.
struct Metric {
  std::vector<double> levels = {};
  bool is_squared = false;  ///< Of the median's error.
  bool is_scaled = false;   ///< By each row's Window, which must have a scale.

  [[nodiscard]] double weight_of(const Record& record, std::size_t row) const {
    if (!is_scaled) return 1;
    const Window& window = record.amounts.windows[record.amounts.origins[row].window];
    return 1 / (is_squared ? window.squared : window.absolute);
  }
  [[nodiscard]] bool is_crps() const noexcept { return levels.empty(); }
};

/// The WIS at the levels that all the quantile forms have, or the CRPS if none is of quantiles.
/// Empty if they share no level.
[[nodiscard]] std::optional<Metric> shared_metric(std::span<const Form* const> forms);

/// One forecast's loss, as a function of the outcome. It is convex, with slopes from -1 to 1.
class Loss {
 public:
  void set(const Forecast& forecast, const Metric& metric);

  [[nodiscard]] double operator()(double y) const;

  /// Holds this loss less the other's, whatever the outcome. It is tight unless one is in closed
  /// form, and then leaves out only what lies beyond the levels 10^-12 from either end.
  [[nodiscard]] Interval excess_over(const Loss& other) const;

 private:
  /// The loss is a weighted sum of twice the pinball losses at these.
  struct Knot {
    double value;
    double loss = 0;
    double slope = 0;  ///< To its right.
  };
  struct Term {
    double value;
    double level;
    double weight;
  };

  void set_law(const Law& law);
  void set_knots();
  [[nodiscard]] Interval slopes(double y) const;
  void add_turns(std::vector<double>& turns) const;

  std::vector<Term> terms_;
  std::vector<Knot> knots_;
  double first_slope_ = 0;
  std::optional<Law> law_;  ///< If its closed form stands in for the knots.
  double half_gini_ = 0;
};

/// One row's loss, before any scale. It is quicker than a Loss for one outcome.
[[nodiscard]] double loss_at(const Forecast& forecast, double y, const Metric& metric,
                             Loss& scratch);

/// The loss of always forecasting these outcomes' own distribution.
[[nodiscard]] Loss climatology_loss(std::span<const double> amounts, const Metric& metric);

/// The record must have no gaps.
[[nodiscard]] PairedLosses paired_losses(const Record& paired, const Metric& metric,
                                         bool with_bounds);

}  // namespace forecheck::amount
