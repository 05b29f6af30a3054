#include "forecheck/stats/knowledge/copy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/stats/knowledge/learner.hpp"

namespace forecheck::copy {
namespace {

/// A copy that leaves less than this share has nothing more to learn.
constexpr double kExactShare = 1e-3;

/// Stands for the terms of a recursion, all of which come from past outcomes in the end.
const PublicColumn kRecursion{{.source = Covariate::kPersistence}, {}};

bool is_of_outcomes(const PublicColumn& column) {
  return column.source == Covariate::kPersistence || column.source == Covariate::kOtherSeries;
}

/// Or one wild forecast would make all the others look exactly copied.
double error_without_freaks(Values errors) {
  constexpr double kFurthest = 10;
  for (double& error : errors) error = std::abs(error);
  const auto large = errors.end() - 1 - std::ssize(errors) / 50;
  std::ranges::nth_element(errors, large);
  const double limit = kFurthest * *large;
  for (double& error : errors) error = std::min(error, limit);
  return dot(errors, errors);
}

}  // namespace

Copy::Copy(PublicView& view, const Signal& signal, std::span<const double> outcomes)
    : view_(&view), signal_(&signal), outcomes_(outcomes), fit_(signal.said, view.weights()) {
  learn();
  if (view.is_brief()) return;
  if (!gave_up_ && drop_rows_that_lack_history()) learn();
  if (!leaves_nothing() && view.trial().is_ordered()) try_recent_forecasts();
  if (!leaves_nothing() && view.trial().is_ordered()) try_recursions();
  if (!leaves_nothing()) fit_plainly(fit_, view);
}

double Copy::copied() const { return whole_ > 0 ? std::max(0.0, 1 - fit_.error() / whole_) : 1; }

Covariate Copy::leans_on() const {
  std::pair<double, Covariate> most = {whole_ * 1e-9, Covariate::kBaseRate};
  for (std::size_t i = 1; i < kCovariateNames.size() && whole_ > 0; ++i) {
    const auto source = static_cast<Covariate>(i);
    most = std::max(
        most,
        {fit_.loss_without([&](const PublicColumn& one) { return one.source == source; }), source});
  }
  using enum Covariate;
  if (most.second != kOwnForecasts && most.second != kCycle && most.second != kPersistence)
    return most.second;
  // Those may only stand in for a field of the calendar.
  for (const Covariate plainer : {kWeekday, kHour, kMonthDay, kSeason}) {
    Fit alone(fit_.fitted(), fit_.weights());
    const double whole = alone.error();
    fit_plainly(alone, *view_, plainer);
    if (alone.error() < whole / 10) return plainer;
  }
  return most.second;
}

/// A fault in a share s of the copy gives z about the root of 2 s G, where G is what public
/// information gains. The more terms a copy took, the larger s tends to be. Those constants were
/// fitted to the random programs of the tests, on other seeds.
double Copy::allowance(const Association& found) const {
  const auto terms = static_cast<double>(fit_.size() - 1);
  const double at_most = std::min(0.9, 0.2 + 0.045 * terms) * std::abs(found.z);
  const double unlearned = std::min(std::sqrt(2 * 0.002 * terms * found.public_gain), at_most);
  return unlearned + std::sqrt(2 * unseen_share() * found.public_gain);
}

/// Where outcomes are missing from the file, a forecaster who leans on those that are there has
/// seen the rest too. Only the last is sure to be there. What else the copy leaves dilutes their
/// effect.
double Copy::unseen_share() const {
  const double missing =
      view_->trial().is_ordered() ? view_->trial().past().cells().missing_share() : 0;
  if (missing == 0 || fit_.error() >= whole_) return 0;
  Fit with_last = fit_;
  with_last.add_weighted(view_->last_outcomes());
  const double unseen = 2 * missing / (1 - missing) * with_last.loss_without(is_of_outcomes);
  return unseen / (whole_ - fit_.error()) * std::min(1.0, unseen / fit_.error());
}

bool Copy::is_exact() const {
  constexpr double kRounding = 1e-16;
  return whole_ == 0 || fit_.error() <= std::max(kExactShare * beyond_obvious_, kRounding * whole_);
}

bool Copy::is_hopeless() const {
  constexpr double kLeastSquaredZ = 6;
  if (outcomes_.empty()) return false;
  Values errors = times(outcomes_, fit_.weights());
  for (std::size_t i = 0; i < errors.size(); ++i) {
    // A row that is left out counts as the copy expected.
    if (std::isnan(errors[i]))
      errors[i] = fit_.weights()[i] / (1 + std::exp(fit_.left()[i] - signal_->said[i]));
  }
  fit_.project(errors);
  return std::pow(dot(errors, fit_.left()), 2) * fit_.rows() <
         kLeastSquaredZ * dot(errors, errors) * fit_.error();
}

void Copy::learn() {
  constexpr double kRounding = 1e-20;
  const Values said = times(signal_->said, fit_.weights());
  whole_ = fit_.error() > kRounding * dot(said, said) ? fit_.error() : 0;
  Fit obvious = fit_;
  for (const Values& column : view_->obvious()) obvious.add_weighted(column);
  beyond_obvious_ = error_without_freaks(obvious.left());
  if (whole_ == 0) return;
  Learner(fit_, *view_).learn(std::max(kExactShare * beyond_obvious_, kRounding * whole_), [&] {
    return gave_up_ = is_hopeless();
  });
}

/// Where the copy leans on a lag that some rows lack, the forecaster may have seen it there.
bool Copy::drop_rows_that_lack_history() {
  constexpr double kFewestRows = 24;
  const double leaning = std::max(0.05, 30 / fit_.rows()) * fit_.error();
  Values weights = fit_.weights();
  for (std::size_t term = 0; term < fit_.size(); ++term) {
    for (const PublicColumn* column : fit_.columns_of(term)) {
      if (!is_of_outcomes(*column) || column->missing.empty() ||
          fit_.loss_without([&](const PublicColumn& one) { return &one == column; }) < leaning)
        continue;
      for (const std::size_t row : column->missing) weights[row] = 0;
    }
  }
  const auto rows = static_cast<double>(weights.size() - std::ranges::count(weights, 0.0));
  if (rows > 0.995 * fit_.rows() || rows < std::max(kFewestRows, fit_.rows() / 5)) return false;
  fit_ = Fit(signal_->said, weights);
  return true;
}

/// They count only if they make the copy nearly exact, since a slow private signal is knowledge.
void Copy::try_recent_forecasts() {
  constexpr double kNearlyExact = 0.05;
  Fit fit = fit_;
  for (const PublicColumn* column : view_->recent_forecasts()) {
    if (fit.gain_of(times(column->values, fit.weights())) > fit.error() / 10)
      fit.add_weighted(column->values, {column});
  }
  if (fit.size() == fit_.size()) return;
  fit_plainly(fit, *view_);
  if (fit.error() <= kNearlyExact * beyond_obvious_) fit_ = std::move(fit);
}

/// A linear filter, such as exponential smoothing with a season, is an exact sum of its own last
/// few forecasts and outcomes. Each term may pay only with all the others, so they are tried
/// together.
void Copy::try_recursions() {
  constexpr double kExact = 0.03;
  for (const std::size_t order : {3, 9, 14, 26}) {
    const std::vector<Values> lags = view_->recent_lags(order);
    Values weights = fit_.weights();
    for (const Values& lag : lags) {
      for (std::size_t i = 0; i < lag.size(); ++i) weights[i] = std::isnan(lag[i]) ? 0 : weights[i];
    }
    const auto rows = static_cast<double>(weights.size() - std::ranges::count(weights, 0.0));
    const auto terms = static_cast<double>(lags.size());
    if (rows < std::max(2 * terms + 10, fit_.rows() / 4)) return;
    Fit fit(signal_->said, weights);
    const double whole = fit.error();
    for (Values lag : lags) {
      std::ranges::replace_if(lag, [](double value) { return std::isnan(value); }, 0);
      fit.add_weighted(lag, {&kRecursion});
    }
    if (fit.error() / (rows - terms) >= kExact * fit_.error() / fit_.rows()) continue;
    fit_ = std::move(fit);
    whole_ = whole;
    return;
  }
}

}  // namespace forecheck::copy
