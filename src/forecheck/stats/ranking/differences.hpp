#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/numerics/interval.hpp"
#include "forecheck/stats/rounds/round_test.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"

namespace forecheck {

/// A record's losses and its baseline's, by a loss that has no bound of its own.
struct PairedLosses {
  double own = 0;  ///< In sum, with any weights.
  double rival = 0;
  std::vector<double> gains = {};    ///< The baseline's loss less the record's, row by row.
  std::vector<Interval> could = {};  ///< Holds each gain, whatever the outcome.
  bool is_unbounded = false;         ///< Then those are only estimates, and no bet can prove a win.
};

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
  Differences(const Record& paired, PairedLosses losses);

  /// What a difference of 1 is in the reported score. For amounts it is the mean bound on the
  /// differences of the first step that has any, which sets the stakes. If later bounds would rule
  /// out nearly all of those, it is larger, and ln E must pay log_cost().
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

/// The bets under cautious weighting, one for each bundle. Each is the bundle's sum over its
/// weight, on the scale of the first one's mean. So together they are about the plain mean of the
/// rows.
struct BundleBets {
  BundleBets(const Record& paired, const Differences& differences, const StepWeights& step_weights);

  std::vector<double> values;
  std::vector<double> weights;
  Interval could;      ///< Holds each value under any outcomes.
  double to_rows = 1;  ///< From the weighted mean of the values to the mean of the rows.
};

/// The claims that the record's forecasts are the better, and that its baseline's are.
[[nodiscard]] std::array<std::vector<RoundSum>, 2> round_differences(const Record& paired,
                                                                     const Differences& differences,
                                                                     const Rounds& rounds);

[[nodiscard]] double mean_of(std::span<const double> series);

}  // namespace forecheck
