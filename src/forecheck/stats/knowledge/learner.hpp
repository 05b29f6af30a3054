#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "forecheck/stats/knowledge/fit.hpp"
#include "forecheck/stats/knowledge/public_view.hpp"
#include "forecheck/stats/knowledge/terms.hpp"

namespace forecheck::copy {

/// Adds the lines and tables of single columns that fit better than luck would. With `only`, it
/// takes those of one kind, to describe a fit that has no noise.
void fit_plainly(Fit& fit, const PublicView& view, std::optional<Covariate> only = {});

/// Learns a forecast as a sum of products of steps, ramps, lines and tables, as Friedman's (1991)
/// MARS does. A forecaster without knowledge is a short program with little noise, which this can
/// recover from few rows. A term is kept only if it gains more than the best of its like would by
/// luck, so little of a private signal is fitted, and no rows need be held out.
class Learner {
 public:
  /// Both must outlive it.
  Learner(Fit& fit, PublicView& view);

  /// It stops at `least_error`, and asks `is_enough` after each term that it keeps.
  void learn(double least_error, const std::function<bool()>& is_enough);

 private:
  [[nodiscard]] Proposal best_line(double variance);
  [[nodiscard]] Proposal best_term(bool deeply);
  void keep(const Proposal& proposal);

  Fit* fit_;
  PublicView* view_;
  std::deque<Factor> factors_;
  std::size_t first_new_factor_ = 0;
  std::vector<Values> unexplained_;  ///< Each column, less what the terms explain of it.
};

}  // namespace forecheck::copy
