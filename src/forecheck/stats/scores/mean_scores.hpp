#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

/// Proper scores, averaged over rows. For all of them, lower is better.
struct MeanScores {
  /// Brier (1950): (p - y)^2 for an event, and summed over the classes for categories.
  double brier = 0;
  /// Good (1952): -ln p(y). Never clipped, so infinite if anything impossible happened.
  double log = 0;
  /// Roby (1965), as a loss: 1 - p(y) / |p|.
  double spherical = 0;
  /// Epstein (1969): the Brier score of the cumulative forecast, over the classes - 1 cuts.
  double rps = 0;
  /// Rows whose outcome was given probability 0.
  std::size_t impossible = 0;
};

/// One row's Brier score, before Kind::brier_per_event().
[[nodiscard]] inline double brier_of_row(std::span<const double> forecast, Outcome outcome) {
  if (forecast.size() == 1) return (forecast[0] - outcome) * (forecast[0] - outcome);
  double sum = 0;
  for (std::size_t k = 0; k < forecast.size(); ++k) {
    const double error = forecast[k] - (k == outcome ? 1 : 0);
    sum += error * error;
  }
  return sum;
}

/// Of a record without gaps, weighted if it has weights. Empty if it has no rows.
[[nodiscard]] std::optional<MeanScores> mean_scores(const Record& scored);

/// 1 - brier / the baseline's, on the rows where both have a forecast. Empty if there is no such
/// row, or the baseline is perfect.
[[nodiscard]] std::optional<double> baseline_skill(const Record& scored);

/// How a classifier does on each row's likeliest class. Of tied classes, that is the first.
struct TopLabel {
  double accuracy = 0;
  double confidence = 0;  ///< The mean probability given to that class.
  double ece = 0;         ///< Of that probability, on ten bins (Guo et al. 2017).
};

/// The record has at least one row, and no gaps. Any weights count.
[[nodiscard]] TopLabel top_label(const Record& scored);

/// Weighted sums of the losses in MeanScores.
struct BinaryLosses {
  double weight = 0;
  double brier = 0;
  double spherical = 0;
  std::size_t impossible = 0;
};

/// Also writes to `given` the probability that each row gave to what happened.
[[nodiscard]] BinaryLosses binary_losses(const BinaryRows& rows, std::span<double> given);

}  // namespace forecheck
