#pragma once

#include <span>
#include <vector>

#include "forecheck/stats/rounds/rounds.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"
#include "forecheck/stats/subgroups/subgroups.hpp"

namespace forecheck {

/// The firm test's ln E for each subgroup of a grid: that it has more events than forecast, or
/// fewer. `places` has each row's place in the panel, or is empty if they are the same.
[[nodiscard]] std::vector<double> firm_subgroup_log_e(const Grid& grid,
                                                      std::span<const RowIndex> places,
                                                      const BinaryRows& rows, const Rounds& rounds);

}  // namespace forecheck
