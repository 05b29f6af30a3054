#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/bundles.hpp"
#include "forecheck/stats/classical.hpp"
#include "forecheck/stats/interval.hpp"

namespace forecheck {

namespace amount {
struct Metric;
}

/// Row by row, the Brier loss of a record's baseline less that of its own forecasts, halved if
/// there are more than two classes so that it lies in [-1, 1]. The record must have no gaps.
class Differences {
 public:
  struct Totals {
    double own_loss = 0;
    double rival_loss = 0;
    double squares = 0;
    double own_log = 0;  ///< The log-likelihood.
    double rival_log = 0;
    Interval could;  ///< Holds each row's difference under every outcome.

    void merge(const Totals& other);
  };

  explicit Differences(const Record& paired);
  /// For amounts: the difference in WIS or CRPS, over unit(). There is no log-likelihood.
  Differences(const Record& paired, const amount::Metric& metric);

  /// The mean bound on the differences of the first step that has any, which sets the stakes. If
  /// later bounds would rule out nearly all of those, it is larger, and ln E must pay log_cost().
  [[nodiscard]] double unit() const noexcept { return unit_; }
  [[nodiscard]] double log_cost() const noexcept { return log_cost_; }
  /// For amounts, what holds each row's difference under every outcome. Otherwise empty.
  [[nodiscard]] std::span<const Interval> bounds() const noexcept { return bounds_; }

  [[nodiscard]] std::span<const double> values() const noexcept { return {values_.get(), size_}; }
  [[nodiscard]] const Totals& totals() const noexcept { return totals_; }

 private:
  std::size_t size_;
  std::unique_ptr<double[]> values_;  // Not a vector, which would zero it on one thread.
  Totals totals_;
  double unit_ = 1;
  double log_cost_ = 0;
  std::vector<Interval> bounds_;
};

/// The differences' mean in each bundle, which is one bet under cautious weighting.
struct BundleMeans {
  BundleMeans(const Record& paired, const Differences& differences, const Bundles& bundles);

  std::vector<double> means;
  std::vector<double> weights;
  std::vector<double> by_step;  ///< The weighted sums.
  Interval could;               ///< Holds each mean under any outcomes.
};

[[nodiscard]] double mean_of(std::span<const double> series);

/// How many steps in a row one look allows to depend on each other: b, below.
[[nodiscard]] std::size_t dependence_window(std::size_t steps, const Timing& timing);

/// Diebold and Mariano (1995), two-sided: the mean of a series over its standard error, with a
/// Bartlett window of b = max(2 lead - 1, sqrt n) and Student's t on 1.5 n / b degrees (Lazarus,
/// Lewis, Stock and Watson 2018). It assumes stationarity and a single look. A series with no
/// order gets the paired t-test. Empty if the series does not vary.
[[nodiscard]] std::optional<ClassicalTest> diebold_mariano(std::span<const double> series,
                                                           const Timing& timing);

}  // namespace forecheck
