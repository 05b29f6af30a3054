#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forecheck/core/record.hpp"

// The scores of a backtest: scaled by each series' history, and split by lead and by series.
namespace forecheck::amount {

struct LeadScore {
  double lead;
  double loss;
  double coverage;  ///< Of SeriesScores::nominal.
};

struct SeriesScore {
  std::string name;
  double loss;
};

struct SeriesScores {
  // On the rows that have a scale (Hyndman and Koehler 2006).
  std::optional<double> mase;
  std::optional<double> rmsse;  ///< The mean of each Window's own, as in the M5 competition.
  std::optional<double> scaled_loss;

  // The loss is the forecaster's WIS or CRPS. It is scaled, if several series have scales.
  bool is_scaled = false;
  double nominal = 0;  ///< 0 if it has no interval.
  std::vector<LeadScore> by_lead;
  std::vector<SeriesScore> worst;
};

/// The record has no gaps. It is all empty unless that has origins.
[[nodiscard]] SeriesScores series_scores(const Record& scored, std::span<const std::string> names);

}  // namespace forecheck::amount
