#pragma once

#include <cstddef>
#include <string>

#include "forecheck/kinds/probabilities/words.hpp"

// What the charts of probabilities share.

namespace forecheck::report {

/// The probabilities that a chart shows.
struct ChanceScale {
  Interval range = {0, 1};
  bool is_log_odds = false;

  /// Less than all of 0 to 1 if the event is rare or all but sure, and log odds if many forecasts
  /// would then still crowd into a corner. Each forecaster must have curves.
  [[nodiscard]] static ChanceScale suiting(Members forecasters, std::size_t event);

  [[nodiscard]] Axis axis(std::string title) const;
  /// On log odds, a probability beyond the range goes at its end.
  [[nodiscard]] double place(double chance) const;
  [[nodiscard]] double chance_at(double place) const;
  [[nodiscard]] Interval ends() const { return {place(range.lower), place(range.upper)}; }
};

/// For forecasts of one event. Each forecaster must have curves.
void add_roc_and_murphy(Members forecasters, Document& document);

}  // namespace forecheck::report
