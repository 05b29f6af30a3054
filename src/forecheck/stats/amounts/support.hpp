#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/core/stated.hpp"

// What the rivals are told of the values that outcomes take.
namespace forecheck::amount {

/// The distinct outcomes of a panel, and any grid that they lie on.
class Support {
 public:
  explicit Support(std::span<const double> amounts);

  [[nodiscard]] double least() const noexcept { return values_.front(); }

  /// A cut, moved to midway between the values that an outcome could take on either side of it.
  /// Otherwise quantiles that hug the whole numbers would seem to know a series of counts.
  [[nodiscard]] double between_values(double cut) const;

  /// The share of the outcomes that are at most the cut.
  [[nodiscard]] double share_at_most(double cut) const;

 private:
  friend class NormalScores;

  /// Evenly spaced values, once the transform is undone.
  struct Grid {
    Transform transform;
    double spacing;
  };

  void find_grid();
  [[nodiscard]] std::size_t count_of(std::size_t index) const noexcept {
    return totals_[index + 1] - totals_[index];
  }

  std::vector<double> values_;
  std::vector<std::size_t> totals_ = {0};  ///< Of the outcomes below each value, and then of all.
  std::optional<Grid> grid_;
};

/// The rising map that makes some values standard normal. It is linear between a few knots, since
/// the exact ranks of a rising series would tell a rival each coming value.
class NormalScores {
 public:
  NormalScores(const Support& support, std::size_t pieces);

  [[nodiscard]] double operator()(double value) const { return with_slope(value).first; }
  [[nodiscard]] std::pair<double, double> with_slope(double value) const;

 private:
  std::vector<double> knots_;
  std::vector<double> scores_;
  double outer_slope_ = 1;
};

}  // namespace forecheck::amount
