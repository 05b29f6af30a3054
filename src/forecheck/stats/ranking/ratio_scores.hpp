#pragma once

#include <span>

#include "forecheck/stats/ranking/peer_scores.hpp"

// For losses that have a unit, where one event may be a thousand times the size of another.
namespace forecheck {

/// A loss is wild if it is this many times the others' on its event, and the usual loss.
inline constexpr double kWildRatio = 1000;

/// Replaces each wild loss by the others' median, so that it moves nobody else's score.
void set_wild_losses_aside(ScoreSheet& sheet);

/// As adjusted_scores(), but it fits loss = forecaster x event, by iterative proportional fitting
/// (Deming and Stephan 1940). The errors are those of the scores' logarithms. They allow that each
/// may be unlike itself on the events that it skipped.
[[nodiscard]] AdjustedScores adjusted_ratios(const ScoreSheet& sheet,
                                             std::span<const RowIndex> clusters);

}  // namespace forecheck
