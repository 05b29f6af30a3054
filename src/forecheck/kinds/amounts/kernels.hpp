#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "forecheck/core/record.hpp"
#include "forecheck/stats/numerics/interval.hpp"

// The inner loops of the scores. They read the forecasts where they lie.
namespace forecheck::amount {

/// How many quantiles or members were below an outcome, and how many at most it.
struct Standing {
  std::uint32_t below;
  std::uint32_t at_most;
};

/// Weighted sums over rows, for each level.
struct LevelSums {
  std::vector<double> too_high;  ///< Of max(q - y, 0).
  std::vector<double> too_low;   ///< Of max(y - q, 0).
};

/// Adds the rows of a record of quantiles from `first` on, as many as there are standings.
/// False if some cross, are missing or are too large, which it tells only of two levels or more.
[[nodiscard]] bool add_quantile_rows(const Record& scored, std::size_t first, LevelSums& sums,
                                     std::span<Standing> standings);

/// One row of a pair: both losses, and what the rival's less one's own could have been.
struct PairedRow {
  double own;
  double rival;
  Interval could;
};

/// By the WIS, for quantiles at just these levels.
[[nodiscard]] PairedRow paired_quantiles(std::span<const double> own, std::span<const double> rival,
                                         std::span<const double> levels, double y);

struct EnsembleRow {
  double members;
  double distance;  ///< The sum of |x - y|. The kernel leaves it NaN if a member is missing.
  double spread;    ///< The sum of |x - x'| over pairs.
  double median;
  Standing standing;
};

/// Members are sorted in runs of this many.
inline constexpr std::size_t kRunMembers = 4;
[[nodiscard]] inline std::size_t runs_in(std::size_t members) {
  return (members + kRunMembers - 1) / kRunMembers;
}

/// Comparisons that sort those runs: Batcher's merge exchange (Knuth, algorithm 5.2.2M).
using SortingNetwork = std::vector<std::pair<std::uint32_t, std::uint32_t>>;
[[nodiscard]] SortingNetwork sorting_network(std::size_t members);

/// With more members, sorting each row by itself is faster.
inline constexpr std::size_t kMostNetworkMembers = 512;

/// Sorts several rows at once, one in each lane.
void summarise_ensembles(const Record& scored, std::size_t first, const SortingNetwork& network,
                         std::span<EnsembleRow> rows);

}  // namespace forecheck::amount
