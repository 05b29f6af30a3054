#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/core/stated.hpp"

namespace forecheck {

/// Each needs a fit of its own rivals, so they forecast fewer rows than decoys of categories do.
inline constexpr std::size_t kAmountDecoyRows = 20'000;

/// Quantiles from a forecaster who sees only the outcomes that were known at the time.
struct AmountDecoy {
  std::string_view name;
  Stated stated;
  std::vector<double> places;  ///< A gap until a few of the series' outcomes are known.
};

/// At the levels of the record's own forecasts. The record has no gaps.
[[nodiscard]] std::vector<AmountDecoy> amount_decoys(const Record& record, std::uint64_t seed);

}  // namespace forecheck
