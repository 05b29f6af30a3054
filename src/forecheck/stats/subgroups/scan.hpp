#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "forecheck/stats/rounds/rounds.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"

namespace forecheck {

class Subgroups;

inline constexpr std::size_t kMostSubgroupsNamed = 50;

struct Subgroup {
  std::string column;
  std::string description;
  std::size_t event = 0;  ///< Which of those that were scanned.
  std::size_t rows = 0;
  double expected = 0;
  std::size_t observed = 0;
  double log_e = 0;
  /// ln E, less the cost of having looked at so many. Where the subgroup has rows of one that comes
  /// before it, also less the share that those rows brought.
  double net_log_e = 0;
};

struct Scan {
  std::size_t tested = 0;
  bool skipped_pairs = false;                               ///< They would have taken too long.
  std::vector<std::string> crowded_columns = {};            ///< Their rarer labels were left out.
  double log_e = -std::numeric_limits<double>::infinity();  ///< The largest that is net.
  double bets_log_e = log_e;                                ///< The same, by the bets alone.
  std::vector<Subgroup> strongest = {};  ///< Never two that overlap within a column.
};

/// Bets on each of some events in every subgroup. The subgroups share a prior, half to columns and
/// half to pairs, so that their weighted e-values sum to an e-value. It lists those whose net ln E
/// reaches `floor`. `places` has each row's place in the panel, or is empty if they are the same.
/// With `rounds`, a subgroup has the firm test's evidence where that is the larger.
[[nodiscard]] Scan scan_subgroups(const Subgroups& subgroups, std::span<const RowIndex> places,
                                  std::span<const BinaryRows> events,
                                  const StepWeights& step_weights, const Rounds* rounds,
                                  double floor);

}  // namespace forecheck
