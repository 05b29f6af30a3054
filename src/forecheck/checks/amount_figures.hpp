#pragma once

#include <optional>
#include <vector>

#include "forecheck/stats/amounts/misses.hpp"
#include "forecheck/stats/amounts/scores.hpp"

namespace forecheck {

/// Splitting a score sorts every level's quantiles, so it is done for up to this many in all.
inline constexpr std::size_t kMostQuantilesSplit = 1'000'000;

/// The part of Figures that is for amounts. Each is computed when first asked for.
class AmountFigures {
 public:
  /// The record has no gaps, and its storage must outlive it.
  explicit AmountFigures(const Record& scored);

  [[nodiscard]] const Form& form() const noexcept { return scored_.stated->form; }

  // These need a scored row.
  [[nodiscard]] const amount::MeanLosses& means();
  /// Empty if there are too many quantiles, or after skip_split().
  [[nodiscard]] const std::optional<amount::Recalibrated>& split();
  void skip_split() noexcept { may_split_ = false; }
  [[nodiscard]] std::optional<double> coverage(double nominal);
  /// By the score that both have, on the rows that both forecast.
  [[nodiscard]] std::optional<double> baseline_skill() const;

  [[nodiscard]] std::span<const Interval> ranks();
  [[nodiscard]] const amount::MissEvidence& calibration();
  [[nodiscard]] const amount::Backtests& backtests();
  [[nodiscard]] const std::vector<amount::WatchedEvent>& watched();

 private:
  Record scored_;
  bool may_split_;
  std::optional<amount::MeanLosses> means_;
  std::optional<amount::Recalibrated> split_;
  std::vector<Interval> ranks_;
  std::optional<amount::MissEvidence> calibration_;
  std::optional<amount::Backtests> backtests_;
  std::vector<amount::WatchedEvent> watched_;
};

}  // namespace forecheck
