#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "forecheck/stats/knowledge/covariate.hpp"
#include "forecheck/stats/knowledge/vectors.hpp"

namespace forecheck::copy {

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
