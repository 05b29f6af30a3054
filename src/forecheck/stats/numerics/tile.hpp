#pragma once

#include <cstddef>
#include <span>
#include <vector>

// The kernels of the likelihoods that are maximised. They take a few hundred rows at a time, laid
// out as columns.
namespace forecheck {

class Tile {
 public:
  static constexpr std::size_t kRows = 256;
  /// Not a power of two, or a row's entries would all fall in one set of the cache.
  static constexpr std::size_t kStride = kRows + 8;

  Tile() = default;
  Tile(const Tile&) = delete;
  Tile& operator=(const Tile&) = delete;
  ~Tile() = default;
  /// Gives it the columns below, and so many `x`.
  void reserve(std::size_t columns);

  [[nodiscard]] double* weights() const noexcept { return first_; }
  [[nodiscard]] double* events() const noexcept { return first_ + kStride; }
  [[nodiscard]] double* offsets() const noexcept { return first_ + 2 * kStride; }
  /// Written by the kernels: the sum of the x, times their coefficients, and any offset.
  [[nodiscard]] double* combined() const noexcept { return first_ + 3 * kStride; }
  /// Written by logistic_terms(): the logarithm of the probability given to what happened.
  [[nodiscard]] double* logs() const noexcept { return first_ + 4 * kStride; }
  /// What each row's x, and its x x', are multiplied by in add_moments().
  [[nodiscard]] double* once() const noexcept { return first_ + 5 * kStride; }
  [[nodiscard]] double* twice() const noexcept { return first_ + 6 * kStride; }
  [[nodiscard]] double* x(std::size_t column) const noexcept {
    return first_ + (kNamed + column) * kStride;
  }

  /// Adds rows that weigh nothing, up to a whole number of vectors, and returns the new count.
  [[nodiscard]] std::size_t pad(std::size_t rows, std::size_t columns) const noexcept;

 private:
  static constexpr std::size_t kNamed = 7;

  std::vector<double> storage_;
  double* first_ = nullptr;
};

// These two take the padded count of rows.

/// For the likelihood of events whose log odds are offset + beta . x, which it returns.
double logistic_terms(const Tile& tile, std::size_t rows, std::span<const double> beta);

/// Adds to a gradient, and to the lower triangle of a Hessian.
void add_moments(const Tile& tile, std::size_t rows, std::span<double> first,
                 std::span<double> second);

/// Probabilities are clipped to this from 0 and 1, where their log odds are wanted.
inline constexpr double kLeastChance = 1e-6;

/// Replaces probabilities by their log odds.
void to_log_odds(std::span<double> values);

/// Replaces log odds by the logarithms of their probabilities.
void to_log_chances(std::span<double> values);

}  // namespace forecheck
