#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/cells.hpp"
#include "forecheck/stats/logistic.hpp"

namespace forecheck {

/// A logistic regression of the outcomes, fitted in hindsight. With more than two classes it is
/// multinomial, and is fitted class by class until a round of them gains next to nothing.
class Regression {
 public:
  /// A constant alone, or one for each series, and the baseline if that is given.
  Regression(std::shared_ptr<const Cells> cells, bool by_series, const Features& baseline);

  /// With more features, ready to be fitted from where this one stands.
  [[nodiscard]] Regression with(const Features& more) const;
  /// The same for one of its series alone.
  [[nodiscard]] Regression on_series(std::size_t series) const;

  /// The largest log-likelihood. It may give up on one that is far below `needed`.
  double fit(double needed = -std::numeric_limits<double>::infinity());

  [[nodiscard]] double parameters() const noexcept;
  void add_by_time(std::span<double> by_time) const;

 private:
  /// One class against the rest. The offsets, if any, are for the cells from `first_`.
  [[nodiscard]] LogisticRows rows_of(std::size_t model, std::span<const double> offsets = {}) const;
  [[nodiscard]] std::span<const Run> cells() const noexcept;
  /// exp(score), cell by cell for each class in turn.
  [[nodiscard]] std::vector<double> class_odds() const;
  void write_odds(std::size_t model, std::span<double> odds) const;
  /// The logarithm of the probability given to each cell's outcome.
  [[nodiscard]] std::vector<double> logs_from(std::span<const double> odds) const;
  double fit_classes(double needed);

  std::shared_ptr<const Cells> cells_;
  std::size_t first_ = 0;
  std::span<const RowIndex> group_ends_;
  Features features_;
  std::vector<Logistic> models_;  ///< For the event, or for each class.
};

}  // namespace forecheck
