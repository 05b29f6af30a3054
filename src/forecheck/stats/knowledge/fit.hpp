#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/stats/knowledge/columns.hpp"

namespace forecheck::copy {

/// Weighted least squares, one term at a time, by Gram and Schmidt's method. Terms and errors are
/// all times the rows' weights, and a row of weight 0 is left out.
class Fit {
 public:
  /// It starts with a constant.
  Fit(std::span<const double> target, std::span<const double> weights);

  [[nodiscard]] std::size_t size() const noexcept { return terms_.size(); }
  [[nodiscard]] double rows() const noexcept { return rows_; }
  [[nodiscard]] const Values& weights() const noexcept { return weights_; }
  [[nodiscard]] const Values& left() const noexcept { return left_; }
  [[nodiscard]] double error() const noexcept { return dot(left_, left_); }
  /// The latest term, less what the others explain of it, with length 1.
  [[nodiscard]] const Values& direction() const noexcept { return terms_.back().direction; }
  [[nodiscard]] std::span<const PublicColumn* const> columns_of(std::size_t term) const noexcept {
    return terms_[term].columns;
  }
  /// Without the weights.
  [[nodiscard]] Values fitted() const;

  /// What is left when the terms are refitted with large errors counting less (Huber 1964). A few
  /// of those would otherwise bend the fit on all the other rows.
  [[nodiscard]] Values left_robustly() const;

  /// Takes from some values what the terms explain of them, and returns how much each did.
  Values project(Values& values) const;
  /// The error that a term would save.
  [[nodiscard]] double gain_of(Values term) const;
  /// False if the others explain it.
  bool add(Values term, std::vector<const PublicColumn*> columns = {});
  /// Adds a plain number for each row.
  void add_weighted(std::span<const double> values, std::vector<const PublicColumn*> columns = {}) {
    add(times(values, weights_), std::move(columns));
  }
  void keep_first(std::size_t terms);

  /// How much the error would grow if it were refitted without the terms that use such a column.
  template <class Drops>
  [[nodiscard]] double loss_without(const Drops& drops) const {
    std::vector<bool> dropped;
    dropped.reserve(size());
    for (const Term& term : terms_)
      dropped.push_back(
          std::ranges::any_of(term.columns, [&](const PublicColumn* one) { return drops(*one); }));
    return loss_of(dropped);
  }

 private:
  struct Term {
    Values direction;
    Values coordinates;  ///< Of the term as given, along the directions up to its own.
    double coefficient;
    std::vector<const PublicColumn*> columns;
  };

  Fit() = default;
  [[nodiscard]] double loss_of(const std::vector<bool>& dropped) const;

  Values target_;
  Values weights_;
  Values left_;
  double rows_ = 0;
  std::vector<Term> terms_;
};

}  // namespace forecheck::copy
