#pragma once

#include <vector>

#include "forecheck/stats/amounts/misses.hpp"

namespace forecheck {

/// One row of a fan chart.
struct FanPoint {
  double time;  ///< A date in days, or else the number of a step.
  double outcome;
  std::vector<double> quantiles;
};

/// The latest forecasts of one series, beside their outcomes.
struct Fan {
  std::vector<double> levels;
  bool is_dated = false;
  bool is_one_of_several = false;
  std::vector<FanPoint> points;
};

/// What an audit finds of forecasts of amounts alone.
struct AmountFindings {
  amount::Wager largest_wager;
  amount::Backtests backtests;
  std::vector<amount::Wager> watched;  ///< The events of `stable` and `subgroups`.
  Fan fan;                             ///< Only with the curves.
};

}  // namespace forecheck
