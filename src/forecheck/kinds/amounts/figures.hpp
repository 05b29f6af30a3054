#pragma once

#include <optional>
#include <span>
#include <vector>

#include "forecheck/kinds/amounts/kind.hpp"

namespace forecheck {

/// The parts of a WIS or a CRPS.
struct LossSplit {
  std::optional<double> mcb = {};
  std::optional<double> dsc = {};
  std::optional<double> unc = {};
  std::optional<double> skill = {};
};

class AmountFigures final : public KindFigures {
 public:
  explicit AmountFigures(Figures& all) : all_(&all), scored_(all.scored()) {}

  [[nodiscard]] const Form& form() const noexcept { return scored_.amounts.forecasts.form(); }

  // These need a scored row.
  [[nodiscard]] const amount::MeanLosses& means();
  [[nodiscard]] const amount::SeriesScores& series();
  /// Empty if there are too many quantiles.
  [[nodiscard]] const LossSplit& split();
  [[nodiscard]] std::optional<double> coverage(double nominal);
  /// By the score that both have, on the rows that both forecast.
  [[nodiscard]] std::optional<double> baseline_skill() const;
  [[nodiscard]] std::span<const Interval> ranks();
  [[nodiscard]] const amount::MissEvidence& misses();
  [[nodiscard]] const amount::MissTests& miss_tests();

  BaseRateEvidence against_base_rate() override;
  CopyEvidence against_copy(CopyOptions options) override;
  Calibration calibration_bets() override { return {.evidence = {.log_e = misses().log_e}}; }
  double reach_of_bets(double /*enough*/) override { return misses().reach; }
  RoundFaults faults_by_rounds() override;
  std::optional<EventRatio> ratio() override {
    if (form().is_point) return std::nullopt;
    return amount::miss_ratio(scored_, ranks(), all_->rounds());
  }
  std::vector<BinaryRows> watched_events() override;
  std::any score_details() override { return AmountScores{form(), means().ranks, series()}; }
  void describe(const AuditOptions& options, Findings& findings) override;

 private:
  [[nodiscard]] const std::vector<amount::WatchedEvent>& watched();
  [[nodiscard]] bool mean_and_median_err_alike();

  Figures* all_;
  Record scored_;
  std::optional<amount::MeanLosses> means_;
  std::optional<amount::SeriesScores> series_;
  LossSplit split_;
  std::vector<Interval> ranks_;
  std::optional<amount::MissEvidence> misses_;
  std::optional<amount::MissTests> miss_tests_;
  std::vector<amount::WatchedEvent> watched_;
};

/// The record must be of amounts.
[[nodiscard]] inline AmountFigures& of_amounts(Figures& figures) {
  return figures.own<AmountFigures>();
}

}  // namespace forecheck
