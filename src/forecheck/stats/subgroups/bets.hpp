#pragma once

#include <span>
#include <vector>

#include "forecheck/stats/rounds/rounds.hpp"
#include "forecheck/stats/rounds/step_weights.hpp"
#include "forecheck/stats/scores/scored_rows.hpp"
#include "forecheck/stats/subgroups/subgroups.hpp"

namespace forecheck {

/// ln E for each subgroup of each grid: the mean, over the stakes, of the product of the bets on
/// bias. As for the calibration test's bins, a bundle pays the mean over all its rows, and those
/// outside the subgroup pay 1. `events` has each row's event, or is empty if they are the same.
[[nodiscard]] std::vector<std::vector<double>> subgroup_log_e(std::span<const Grid> grids,
                                                              std::span<const RowIndex> events,
                                                              const BinaryRows& rows,
                                                              const StepWeights& step_weights);

/// What one grid of pairs costs that function, in rows that stand alone.
[[nodiscard]] double work_of_a_pair(const StepWeights& step_weights);

/// The firm test's ln E for each subgroup of a grid: that it has more events than forecast, or
/// fewer. `places` has each row's place in the panel, or is empty if they are the same.
[[nodiscard]] std::vector<double> firm_subgroup_log_e(const Grid& grid,
                                                      std::span<const RowIndex> places,
                                                      const BinaryRows& rows, const Rounds& rounds);

}  // namespace forecheck
