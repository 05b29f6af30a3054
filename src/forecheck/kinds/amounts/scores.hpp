#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/core/record.hpp"

namespace forecheck::amount {

/// The share of outcomes in a closed central interval.
struct Coverage {
  double nominal;
  double observed;
  // Means, for quantiles alone. The score is Gneiting and Raftery's (2007).
  std::optional<double> width = {};
  std::optional<double> interval_score = {};
};

/// Where the outcomes fell among the forecasts' own levels.
struct Ranks {
  std::vector<Coverage> coverage;  ///< By rising nominal level.
  std::vector<double> edges;       ///< Levels from 0 to 1.
  std::vector<double> shares;      ///< Between each two edges. Ties are spread evenly.
};

/// Means over the rows. Each is empty for a form that does not have it.
struct MeanLosses {
  std::optional<double> pinball;
  std::optional<double> wis;  ///< Twice that.
  // The parts of the WIS (Bracher, Ray, Gneiting and Reich 2021), if the levels are symmetric.
  std::optional<double> dispersion;
  std::optional<double> overprediction;
  std::optional<double> underprediction;
  std::optional<double> crps;
  std::optional<double> crps_fair;  ///< Ferro (2014). Empty if some row has a lone member.
  std::optional<double> log;
  std::optional<double> median_error;
  std::optional<double> root_squared_error;  ///< Of the median too.
  std::optional<double> bias;
  Ranks ranks;

  [[nodiscard]] double main() const { return wis ? *wis : crps.value(); }
};

/// Makes infinite a mean that kLargestAmount went into.
void restore_infinity(std::optional<double>& mean);

/// The record must have a row, and no gaps. Empty if its rows weigh nothing.
[[nodiscard]] std::optional<MeanLosses> mean_losses(const Record& scored);

/// What MeanLosses::main() would be after the best rising recalibration of each quantile in
/// hindsight, and for the best constant forecast (Gneiting and Resin 2023; Arnold, Walz, Ziegel and
/// Gneiting 2024). A distribution is taken at 50 levels.
struct Recalibrated {
  double loss = 0;
  double constant_loss = 0;

  void merge(const Recalibrated& other) {
    loss += other.loss;
    constant_loss += other.constant_loss;
  }
};
[[nodiscard]] Recalibrated recalibrated(const Record& scored);

/// How many quantiles recalibrated() sorts for each row, at most.
[[nodiscard]] std::size_t recalibrated_levels(const Form& form);

// The scores of a backtest: scaled by each series' history, and split by lead and by series.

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
