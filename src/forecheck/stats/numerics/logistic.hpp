#pragma once

#include <cstddef>
#include <functional>
#include <utility>
#include <vector>

#include "forecheck/stats/numerics/tile.hpp"

namespace forecheck {

/// Rows for a logistic regression. They are made a tile at a time, and never stored.
struct LogisticRows {
  std::size_t first = 0;
  std::size_t end = 0;
  /// Writes the events and the features x(1), x(2), ... of rows [begin, end). Weights are 1 and
  /// offsets 0 unless it writes them too. It is called from several threads.
  std::function<void(std::size_t begin, std::size_t end, const Tile&)> fill;
};

/// Logistic regression, by Newton's method.
class Logistic {
 public:
  double constant;
  std::vector<double> slopes;

  Logistic(double start_constant, std::vector<double> start_slopes)
      : constant(start_constant), slopes(std::move(start_slopes)) {}

  /// Independent Gaussian priors, centred on the present values.
  void set_prior(double constant_precision, double slope_precision);

  /// Returns the largest log-likelihood, erring high by at most `tolerance`: it adds Newton's
  /// decrement g' H^-1 g, which by duality bounds what is left to gain once no row's log odds would
  /// move by more than 1.
  double fit(const LogisticRows& rows, double tolerance);

  /// Makes the prior stand for the rows of the last fit too (Laplace's approximation), so that
  /// they need not be read again.
  void absorb();

  /// Calls visit(begin, end, tile) in order, with the tile's `combined` and `logs` written.
  void predict(const LogisticRows& rows,
               const std::function<void(std::size_t, std::size_t, const Tile&)>& visit) const;

 private:
  struct Sums;
  struct Step;

  template <class Visit>
  void for_each_tile(const LogisticRows& rows, std::size_t begin, std::size_t end,
                     const Visit& visit) const;
  [[nodiscard]] Sums sums_of(const LogisticRows& rows) const;
  void add_prior(Sums& sums) const;
  [[nodiscard]] Step step_from(const Sums& sums) const;
  void move(const Step& step, double length);

  // The constant comes first in these. The precisions are lower triangles.
  std::vector<double> centre_;
  std::vector<double> precision_;
  std::vector<double> posterior_precision_;
};

}  // namespace forecheck
