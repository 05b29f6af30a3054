#pragma once

#include <vector>

#include "forecheck/checks/kind_words.hpp"
#include "forecheck/kinds/amounts/misses.hpp"
#include "forecheck/kinds/amounts/scores.hpp"

// Points, quantiles, ensembles and distributions of an amount.
namespace forecheck {

struct AmountScores {
  Form form;
  amount::Ranks ranks;
  amount::SeriesScores series;
};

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

struct AmountFindings {
  amount::Wager largest_wager;
  amount::MissTests miss_tests;
  std::vector<amount::Wager> watched;  ///< The events of `stable` and `subgroups`.
  Fan fan;                             ///< Only with the curves.
  bool is_of_points = false;
};

class AmountKind final : public ForecastKind {
 public:
  using ScoreDetails = AmountScores;
  using FindingDetails = AmountFindings;

  [[nodiscard]] bool holds(Kind kind) const override { return kind == Kind::amounts(); }
  [[nodiscard]] const KindInfo& info() const override;
  [[nodiscard]] const KindWords& words() const override;
  [[nodiscard]] std::unique_ptr<KindFigures> figures_of(Figures& figures) const override;
  void play_decoys(const Record& record, std::uint64_t seed,
                   const DecoyJudge& judge) const override;
  [[nodiscard]] std::unique_ptr<Scorer> scorer_for(const Panel& panel, Kind kind,
                                                   std::string_view score) const override;
  [[nodiscard]] bool affords_all_scores(const Dataset& dataset) const override;
  [[nodiscard]] Diagnostics review_contests(const Dataset& dataset,
                                            const std::vector<bool>& is_uneven) const override;
};

[[nodiscard]] inline const AmountScores& amount_scores(const ForecasterResult& forecaster) {
  return details_in<AmountScores>(forecaster.scores);
}
[[nodiscard]] inline const AmountFindings& amount_findings(const ForecasterResult& forecaster) {
  return details_in<AmountFindings>(forecaster.findings);
}

}  // namespace forecheck
