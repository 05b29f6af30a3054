#pragma once

#include <optional>
#include <span>

#include "forecheck/stats/knowledge/fit.hpp"
#include "forecheck/stats/knowledge/public_view.hpp"

// Whether what a copy fails to reproduce predicts the outcomes.
namespace forecheck::copy {

struct Association {
  double z = 0;            ///< As if the rows were independent.
  double public_gain = 0;  ///< The log-likelihood that public information adds to the obvious.
  double explains = 0;     ///< The share of what that leaves open, which the rest explains.
  Values products = {};    ///< For each row, the rest times the error of a rival who lacks it.
  Values errors = {};      ///< For amounts, those errors, times the weights.
};

/// z is the signed root of the likelihood ratio for adding the rest to a logistic regression.
/// Rows on which `happened` is NaN are left out.
[[nodiscard]] Association with_event(const Fit& copy, const PublicView& view, const Signal& signal,
                                     Values happened);

/// z is the t statistic of the rest times the rival's error.
[[nodiscard]] Association with_amount(const Fit& copy, const PublicView& view, const Signal& signal,
                                      std::span<const double> amounts);

struct Strength {
  double log_e = 0;
  double p_value = 1;  ///< Two-sided, if z is above 0.
};

/// Reads z by the rounds of a record, whose rows have those products. Empty if they are too few.
[[nodiscard]] std::optional<Strength> strength_of(double z, std::span<const double> products,
                                                  const Record& record);

}  // namespace forecheck::copy
