#include "forecheck/kinds/amounts/figures.hpp"

#include <array>
#include <cmath>

#include "forecheck/kinds/amounts/loss.hpp"

namespace forecheck {

/// Splitting a score sorts every level's quantiles, so it is done for up to this many in all.
constexpr std::size_t kMostQuantilesSplit = 1'000'000;

std::unique_ptr<KindFigures> AmountKind::figures_of(Figures& figures) const {
  return std::make_unique<AmountFigures>(figures);
}

bool AmountKind::affords_all_scores(const Dataset& dataset) const {
  std::size_t quantiles = 0;
  for (const Panel& panel : dataset.panels) {
    for (const ForecastColumn& column : panel.forecasters) {
      if (column.only_baseline || column.is_empty()) continue;
      quantiles += (panel.size() - column.without_forecast) *
                   amount::recalibrated_levels(column.amounts.all->form);
    }
  }
  return quantiles <= kMostQuantilesSplit;
}

const amount::MeanLosses& AmountFigures::means() {
  if (!means_) means_ = amount::mean_losses(scored_);
  return means_.value();
}

const amount::SeriesScores& AmountFigures::series() {
  if (!series_) series_ = amount::series_scores(scored_, all_->placement().series_names);
  return *series_;
}

const LossSplit& AmountFigures::split() {
  const double given = means().main();
  if (split_.unc || std::isinf(given) || all_->skips_dear_scores() ||
      scored_.rows() * amount::recalibrated_levels(form()) > kMostQuantilesSplit)
    return split_;
  const auto [recalibrated, constant] = amount::recalibrated(scored_);
  // Where the levels only stand in for a distribution, it may do a little better than they can.
  const double least = std::min({recalibrated, constant, given});
  split_ = {given - least, constant - least, constant};
  if (constant > 0) split_.skill = 1 - given / constant;
  return split_;
}

std::optional<double> AmountFigures::coverage(double nominal) {
  for (const amount::Coverage& interval : means().ranks.coverage) {
    if (std::abs(interval.nominal - nominal) <= kLevelTie) return interval.observed;
  }
  return std::nullopt;
}

std::optional<double> AmountFigures::baseline_skill() const {
  if (!scored_.has_baseline()) return std::nullopt;
  const auto metric = amount::shared_metric(std::array{&form(), &scored_.amounts.baseline.form()});
  if (!metric) return std::nullopt;
  std::vector<RowIndex> rows;
  for (RowIndex row = 0; row < scored_.rows(); ++row) {
    if (scored_.has_baseline(row)) rows.push_back(row);
  }
  const OwnedRecord both = gather_rows(scored_, rows);
  const PairedLosses losses = amount::paired_losses(both.view(), *metric, false);
  return losses.rival > 0 ? std::optional(1 - losses.own / losses.rival) : std::nullopt;
}

std::span<const Interval> AmountFigures::ranks() {
  if (!ranks_.empty()) return ranks_;
  // A true mean is above most outcomes of a skewed amount, and a true median below their mean. So a
  // point is at fault only if it errs one way as both. Until then, its outcomes count as ties.
  ranks_ = form().is_point && !mean_and_median_err_alike()
               ? std::vector(scored_.rows(), Interval{0, 1})
               : amount::outcome_ranks(scored_);
  return ranks_;
}

bool AmountFigures::mean_and_median_err_alike() {
  constexpr double kLevelOfMean = 0.01;
  const Rounds& rounds = all_->rounds();
  std::vector<RoundSum> sums(rounds.sums());
  double signs = 0;
  rounds.for_each_run([&](std::size_t sum, std::size_t row, std::size_t end) {
    for (; row < end; ++row) {
      const double error = scored_.amounts.forecasts.at(row)[0] - scored_.amounts.outcomes[row];
      sums[sum] = {sums[sum].rows + 1, sums[sum].gain + error, sums[sum].worst + std::abs(error)};
    }
  });
  for (std::size_t row = 0; row < scored_.rows(); ++row) {
    const double error = scored_.amounts.forecasts.at(row)[0] - scored_.amounts.outcomes[row];
    signs += error == 0 ? 0 : std::copysign(1.0, error);
  }
  for (RoundSum& sum : sums) sum.gain *= std::copysign(1.0, signs);
  const std::optional<RoundTest> test = test_rounds(sums, rounds.layout());
  return test && (test->varies() ? test->p_value() < kLevelOfMean : test->total > 0);
}

const amount::MissEvidence& AmountFigures::misses() {
  if (!misses_) misses_ = amount::miss_evidence(scored_, ranks());
  return *misses_;
}

const amount::MissTests& AmountFigures::miss_tests() {
  if (!miss_tests_)
    miss_tests_ = amount::miss_tests(scored_, ranks(), all_->placement().series_names);
  return *miss_tests_;
}

const std::vector<amount::WatchedEvent>& AmountFigures::watched() {
  if (watched_.empty()) watched_ = amount::watched_events(scored_, ranks());
  return watched_;
}

RoundFaults AmountFigures::faults_by_rounds() {
  const Rounds& rounds = all_->rounds();
  return weigh_faults(amount::miss_claims(scored_, ranks(), misses().tested, rounds),
                      rounds.layout());
}

std::vector<BinaryRows> AmountFigures::watched_events() {
  std::vector<BinaryRows> events(watched().size());
  std::ranges::transform(watched(), events.begin(), &amount::WatchedEvent::rows);
  return events;
}

}  // namespace forecheck
