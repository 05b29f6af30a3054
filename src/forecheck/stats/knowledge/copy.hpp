#pragma once

#include <span>

#include "forecheck/stats/knowledge/fit.hpp"
#include "forecheck/stats/knowledge/public_view.hpp"
#include "forecheck/stats/knowledge/residual_test.hpp"

namespace forecheck::copy {

/// One signal, as well as public information can reproduce it.
class Copy {
 public:
  /// With `outcomes`, it stops learning once its rest plainly does not predict them. All must
  /// outlive it.
  Copy(PublicView& view, const Signal& signal, std::span<const double> outcomes);

  [[nodiscard]] const Fit& fit() const noexcept { return fit_; }
  /// The share of the signal's variation.
  [[nodiscard]] double copied() const;
  [[nodiscard]] bool leaves_nothing() const { return gave_up_ || is_exact(); }
  /// The source that it could least do without.
  [[nodiscard]] Covariate leans_on() const;
  /// What z could owe to a pattern that the copy has yet to learn.
  [[nodiscard]] double allowance(const Association& found) const;

 private:
  [[nodiscard]] bool is_exact() const;
  [[nodiscard]] bool is_hopeless() const;
  [[nodiscard]] double unseen_share() const;
  void learn();
  bool drop_rows_that_lack_history();
  void try_recent_forecasts();
  void try_recursions();

  PublicView* view_;
  const Signal* signal_;
  std::span<const double> outcomes_;
  Fit fit_;
  double whole_ = 0;           ///< The squared error of a constant.
  double beyond_obvious_ = 0;  ///< That of PublicView::obvious().
  bool gave_up_ = false;
};

}  // namespace forecheck::copy
