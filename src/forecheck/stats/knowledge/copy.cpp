#include "forecheck/stats/knowledge/copy.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "forecheck/stats/knowledge/learner.hpp"

namespace forecheck::copy {
namespace {

/// A copy that leaves less than this share has nothing more to learn.
constexpr double kExactShare = 1e-3;

bool is_of_outcomes(const PublicColumn& column) {
  return column.source == Covariate::kPersistence || column.source == Covariate::kOtherSeries;
}

}  // namespace

Copy::Copy(PublicView& view, const Signal& signal, std::span<const double> outcomes)
    : view_(&view), signal_(&signal), outcomes_(outcomes), fit_(signal.said, view.weights()) {
  learn();
  if (!gave_up_ && drop_rows_that_lack_history()) learn();
  if (!leaves_nothing() && view.trial().is_ordered()) try_recent_forecasts();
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
  return most.second;
}

/// A fault in a share s of the copy gives z about the root of 2 s G, where G is what public
/// information gains. The more terms a copy took, the larger s tends to be. Those constants were
/// fitted to the random programs of the tests, on other seeds.
double Copy::allowance(const Association& found) const {
  const auto terms = static_cast<double>(fit_.size() - 1);
  const double at_most = std::min(0.8, 0.2 + 0.025 * terms) * std::abs(found.z);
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
  beyond_obvious_ = obvious.error();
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

}  // namespace forecheck::copy
