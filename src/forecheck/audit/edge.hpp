#pragma once

#include <optional>

#include "forecheck/checks/evidence.hpp"
#include "forecheck/core/record.hpp"
#include "forecheck/stats/ranking/differences.hpp"
#include "forecheck/stats/rounds/planning.hpp"

namespace forecheck {

/// What is known of one forecaster's advantage in score over another.
struct Edge {
  double estimate = 0;  ///< The plain mean over the rows.
  /// The usual test's, for one look. Where that test has no verdict, or doubts a win that the bets
  /// prove, and for a strict record, it is the bets', which holds at all times.
  Interval interval;
  bool interval_is_anytime = false;
  Evidence first_better;
  Evidence second_better;
  RoundCount count;
  std::optional<double> t = {};  ///< Of the usual test.
  /// The leader's, if there were rounds enough.
  std::optional<UnitGain> unit = {};

  [[nodiscard]] bool first_leads() const noexcept { return estimate >= 0; }
  /// The leader's.
  [[nodiscard]] const Evidence& evidence() const noexcept {
    return first_leads() ? first_better : second_better;
  }
  [[nodiscard]] bool is_settled() const noexcept { return evidence().suffices(); }
};

/// Compares a record's forecasts, as the first, with its baseline. The record must have a row, and
/// no gaps. The evidence needed is left for set_thresholds().
[[nodiscard]] Edge edge_of(const Record& paired, const Differences& differences, double level);

}  // namespace forecheck
