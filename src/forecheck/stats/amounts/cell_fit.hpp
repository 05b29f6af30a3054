#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "forecheck/core/column.hpp"
#include "forecheck/stats/amounts/support.hpp"

// Regression by the likelihood of the cells that outcomes fell in. A cut u stands at
//
//   z = (precision u - location . x) exp(-spread . w) / unit,
//
// and a cell's chance is F(z of its upper cut) - F(z of its lower). Without any w, the logarithm is
// concave in the parameters for a normal or logistic F (Pratt 1981), so Newton's method finds its
// maximum. Otherwise it finds a better fit than the one that it starts from.
namespace forecheck::amount {

enum class Noise : std::uint8_t { kNormal, kLogistic, kStudent2 };

/// A value for each row in every column.
struct CellDesign {
  Column<double> weights;
  Column<double> lower;
  Column<double> upper;
  Column<double> values;  ///< The outcomes, which give a place to start.
  Column<double> unit;
  std::vector<Column<double>> x = {};
  std::vector<Column<double>> w = {};

  [[nodiscard]] std::size_t rows() const noexcept { return weights.size(); }
};

struct CellFit {
  Noise noise = Noise::kNormal;
  double precision = 1;
  std::vector<double> location = {};  ///< For the first of the x. The rest count for nothing.
  std::vector<double> spread = {};
  double log_likelihood = -std::numeric_limits<double>::infinity();

  /// If set, F is the normal distribution function of this map, and the noise must be normal.
  std::shared_ptr<const NormalScores> shape = {};

  /// The logarithm of the chance of a row's cell.
  [[nodiscard]] double log_chance(const CellDesign& design, std::size_t row) const;
  /// Where a cut stands in a row.
  [[nodiscard]] double standardised(const CellDesign& design, std::size_t row, double cut) const;
};

/// ln(F(upper) - F(lower)).
[[nodiscard]] double log_chance(Noise noise, double lower, double upper);

/// By least squares.
[[nodiscard]] CellFit first_fit(const CellDesign& design);

/// Its log-likelihood includes what further steps are expected to gain, and so errs high.
[[nodiscard]] CellFit best_fit(const CellDesign& design, CellFit start);

}  // namespace forecheck::amount
