#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "forecheck/checks/evidence.hpp"
#include "forecheck/compare/result.hpp"
#include "forecheck/stats/ranking/score_sheet.hpp"

namespace forecheck {

/// What each rule makes of a score sheet. A figure is worked out when it is first asked for.
class Standings {
 public:
  /// `stand_in` is as for overlaps_of(), and `clusters` as for adjusted_scores(). `beyond_crowd`
  /// has each one's evidence of adding to the crowd, and may be empty if that rule is never asked
  /// for. All must outlive it.
  Standings(const ScoreSheet& sheet, std::span<const double> stand_in,
            std::span<const Evidence> beyond_crowd, std::span<const RowIndex> clusters = {})
      : sheet_(&sheet), stand_in_(stand_in), beyond_crowd_(beyond_crowd), clusters_(clusters) {}

  [[nodiscard]] const AdjustedScores& adjusted();
  [[nodiscard]] const Overlaps& overlaps();

  /// NaN for one that the rule does not rank. Relative skill is given as its logarithm.
  [[nodiscard]] std::vector<double> scores(RankRule rule);
  /// Best first, and then those with no score. Among equals, more rows come first.
  [[nodiscard]] std::vector<std::size_t> order(RankRule rule);

 private:
  const ScoreSheet* sheet_;
  std::span<const double> stand_in_;
  std::span<const Evidence> beyond_crowd_;
  std::span<const RowIndex> clusters_;
  std::optional<AdjustedScores> adjusted_;
  std::optional<Overlaps> overlaps_;
};

/// Sets the ranking, and each contestant's rank and figures. Under the adjusted and the charged
/// rule, whoever is shown to beat another on all of that one's events is lifted above it. A win on
/// fewer could have been picked.
void rank_contestants(Contest& contest, Standings& standings, bool with_overlaps,
                      std::optional<std::size_t> baseline);

/// Gives each rank its interval, under the adjusted rule or, for amounts, the relative one.
void add_rank_ranges(Contest& contest, Standings& standings, double level, std::uint64_t seed);

/// The first by the charged rule, who cannot have got there by picking events.
[[nodiscard]] std::size_t leader_when_charged(const Contest& contest, Standings& standings);

/// Sets each contestant's candidacy, in a contest that has all its pairs and their verdicts.
///
/// Whoever is beaten is ruled out, and for a final look so is whoever is behind. Of the rest, one
/// is left out if it forecast less than half as many events as the second most complete, or met
/// nobody.
void find_best_set(Contest& contest, bool final);

/// Makes each range of ranks agree with the verdicts and the best set. The ranges come from a model
/// of all the scores, so they could otherwise claim more than the pairs do, or less.
void reconcile_rank_ranges(Contest& contest);

}  // namespace forecheck
