#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "forecheck/stats/tile.hpp"

namespace forecheck {

/// With x a row's probabilities for what happened, one an expert, and z = x / (w . x): the
/// weighted sums of ln(w . x), of z and of z z'.
struct BlendSums {
  BlendSums() = default;
  explicit BlendSums(std::size_t experts) : first(experts), second(experts * experts) {}
  void merge(const BlendSums& other);

  double weight = 0;
  double log_likelihood = 0;
  std::vector<double> first;
  std::vector<double> second;  ///< Only the lower triangle is filled.
};

/// Takes weighted rows one at a time, and sums them a tile at a time with SIMD.
class BlendAccumulator {
 public:
  explicit BlendAccumulator(std::span<const double> blend);

  /// Room for the next row: expert j's probability goes at index j * Tile::kStride.
  [[nodiscard]] double* add_row(double weight) {
    if (rows_ == Tile::kRows) sum_tile();
    tile_.weights()[rows_] = weight;
    return tile_.x(0) + rows_++;
  }

  [[nodiscard]] BlendSums finish() &&;

 private:
  void sum_tile();

  std::span<const double> blend_;
  Tile tile_;
  std::size_t rows_ = 0;
  BlendSums sums_;
};

}  // namespace forecheck
