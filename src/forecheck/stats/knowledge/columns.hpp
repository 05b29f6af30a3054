#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/covariate.hpp"

namespace forecheck::copy {

using Values = std::vector<double>;

[[nodiscard]] inline double dot(std::span<const double> a, std::span<const double> b) noexcept {
  std::array<double, 8> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= a.size(); i += sums.size()) {
#pragma GCC unroll 8
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += a[i + j] * b[i + j];
  }
  for (; i < a.size(); ++i) sums[0] += a[i] * b[i];
  return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

[[nodiscard]] inline Values times(std::span<const double> a, std::span<const double> b) {
  Values product(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) product[i] = a[i] * b[i];
  return product;
}

struct Traits {
  Covariate source = Covariate::kBaseRate;
  bool has_levels = false;  ///< Its values are whole numbers from 0, which name things.
  bool is_probe = false;    ///< It stands for its neighbours in the searches that are dear.
  double search_cost = 0;   ///< Twice the logarithm of how many it was picked from.
};

/// One public number for each tested row.
struct PublicColumn : Traits {
  static constexpr std::size_t kMostBins = 256;

  /// A NaN is filled from `fallback` or, if that is empty, by the mean.
  PublicColumn(Traits traits, Values raw, std::span<const double> fallback = {});

  [[nodiscard]] bool varies() const noexcept { return !centres.empty(); }

  Values values;  ///< With mean 0 and variance 1.
  std::vector<std::uint8_t> bins;
  Values centres;                      ///< The mean value in each bin. None is empty.
  std::vector<std::uint32_t> missing;  ///< The rows that were filled.
};

/// References to its members outlast any that are added.
using PublicColumns = std::deque<PublicColumn>;

}  // namespace forecheck::copy
