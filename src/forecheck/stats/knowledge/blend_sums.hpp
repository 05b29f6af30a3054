#pragma once

#include <cstddef>
#include <span>
#include <vector>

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
  static constexpr std::size_t kRows = 256;
  /// Not a power of two, or a row's entries would all fall in one set of the cache.
  static constexpr std::size_t kStride = kRows + 8;

  explicit BlendAccumulator(std::span<const double> blend);

  /// Room for the next row: expert j's probability goes at index j * kStride.
  [[nodiscard]] double* add_row(double weight) {
    if (rows_ == kRows) sum_tile();
    weights_[rows_] = weight;
    return columns_ + rows_++;
  }

  [[nodiscard]] BlendSums finish() &&;

 private:
  void sum_tile();

  std::span<const double> blend_;
  std::vector<double> storage_;
  double* weights_;
  double* columns_;
  std::size_t rows_ = 0;
  BlendSums sums_;
};

}  // namespace forecheck
