#include "forecheck/checks/amount_figures.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "forecheck/stats/amounts/loss.hpp"

namespace forecheck {

AmountFigures::AmountFigures(const Record& scored)
    : scored_(scored),
      may_split_(scored.rows() * amount::recalibrated_levels(form()) <= kMostQuantilesSplit) {}

const amount::MeanLosses& AmountFigures::means() {
  if (!means_) means_ = amount::mean_losses(scored_);
  return means_.value();
}

const std::optional<amount::Recalibrated>& AmountFigures::split() {
  if (!std::exchange(may_split_, false)) return split_;
  split_ = amount::recalibrated(scored_);
  // Where the levels only stand in for a distribution, it may do a little better than they can.
  split_->loss = std::min({split_->loss, split_->constant_loss, means().main()});
  return split_;
}

std::optional<double> AmountFigures::coverage(double nominal) {
  for (const amount::Coverage& interval : means().ranks.coverage) {
    if (std::abs(interval.nominal - nominal) <= kLevelTie) return interval.observed;
  }
  return std::nullopt;
}

std::optional<double> AmountFigures::baseline_skill() const {
  if (scored_.baseline.empty() || scored_.baseline_stated == nullptr) return std::nullopt;
  const auto metric = amount::shared_metric(std::array{&form(), &scored_.baseline_stated->form});
  if (!metric) return std::nullopt;
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < scored_.rows(); ++row) {
    if (!std::isnan(scored_.baseline[row])) rows.push_back(row);
  }
  const OwnedRecord both = gather_rows(scored_, rows);
  const amount::PairedLosses losses = amount::paired_losses(both.view(), *metric, false);
  return losses.rival > 0 ? std::optional(1 - losses.own / losses.rival) : std::nullopt;
}

std::span<const Interval> AmountFigures::ranks() {
  if (ranks_.empty()) ranks_ = amount::outcome_ranks(scored_);
  return ranks_;
}

const amount::MissEvidence& AmountFigures::calibration() {
  if (!calibration_) calibration_ = amount::miss_evidence(scored_, ranks());
  return *calibration_;
}

const amount::Backtests& AmountFigures::backtests() {
  if (!backtests_) backtests_ = amount::backtests(scored_, ranks());
  return *backtests_;
}

const std::vector<amount::WatchedEvent>& AmountFigures::watched() {
  if (watched_.empty()) watched_ = amount::watched_events(scored_, ranks());
  return watched_;
}

}  // namespace forecheck
