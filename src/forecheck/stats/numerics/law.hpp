#pragma once

#include <optional>
#include <span>
#include <vector>

#include "forecheck/core/amounts.hpp"
#include "forecheck/stats/numerics/interval.hpp"

namespace forecheck::amount {

/// The standard normal quantile, which is infinite at 0 and 1.
[[nodiscard]] double probit(double level);
/// Pr[X <= events] for a binomial X.
[[nodiscard]] double binomial_cdf(double events, double trials, double chance);

/// One parametric forecast, with its floor and ceiling. Amounts are on the scale of the form's
/// transform.
class Law {
 public:
  Law(const Form& form, std::span<const double> parameters);

  [[nodiscard]] bool is_of_counts() const noexcept { return form_->type >= Form::Type::kPoisson; }

  /// Pr[Y < y] and Pr[Y <= y].
  [[nodiscard]] Interval ranks(double y) const;
  /// The least y with Pr[Y <= y] >= level.
  [[nodiscard]] double quantile(double level) const;
  /// -ln of the density at y, or of the mass where there is one.
  [[nodiscard]] double log_score(double y) const;

  /// False under a transform, and for a floor inside the range of a skewed law.
  [[nodiscard]] bool has_closed_crps() const noexcept;
  /// Half the mean distance between two draws, before any floor. Counts take an integral.
  [[nodiscard]] double half_gini() const;
  /// Gneiting and Raftery (2007); Jordan, Krueger and Lerch (2019).
  [[nodiscard]] double crps(double y, double half_gini) const;

  /// The range of its CRPS less the other's, over all outcomes, given the difference in
  /// half_gini(). Empty unless they differ only in location and scale, and have no floor or
  /// ceiling.
  [[nodiscard]] std::optional<Interval> excess_over(const Law& other, double of_half_gini) const;

  struct Atom {
    double value;
    double level;  ///< Of this atom and all below it.
  };
  /// A stand-in for a law with no closed CRPS: its own atoms, or one for each thin slice.
  [[nodiscard]] std::vector<Atom> atoms() const;

 private:
  // These four know nothing of the floor or the transform.
  [[nodiscard]] double plain_cdf(double x) const;
  [[nodiscard]] double plain_quantile(double level) const;
  [[nodiscard]] double count_quantile(double level) const;
  [[nodiscard]] double plain_log_density(double x) const;

  [[nodiscard]] bool is_unbounded() const noexcept {
    return std::isinf(form_->floor) && std::isinf(form_->ceiling);
  }
  /// The integral of F^2 up to z, for a symmetric law in standard units.
  [[nodiscard]] double squared_cdf_integral(double z) const;
  [[nodiscard]] double plain(double y) const;
  [[nodiscard]] double judged(double x) const;

  const Form* form_;
  double centre_;  ///< Or a gamma's shape.
  double scale_;   ///< Or a gamma's rate, or the size of a negative binomial.
  double degrees_;
};

}  // namespace forecheck::amount
