#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "forecheck/core/frame.hpp"

namespace forecheck {

/// Each forecaster's loss on each event that it answered.
struct ScoreSheet {
  struct Line {
    std::vector<RowIndex> events;  ///< Rising.
    std::vector<double> losses;
    // What set_wild_losses_aside() took out of those.
    double surplus = 0;
    std::vector<RowIndex> wild_events = {};
  };

  std::size_t events = 0;
  std::vector<Line> lines = {};
  bool has_unit = false;  ///< As in LossInfo.

  /// Calls visit(who, event, loss) for every answer.
  template <class Visit>
  void for_each_answer(const Visit& visit) const {
    for (std::size_t who = 0; who < lines.size(); ++who) {
      const Line& line = lines[who];
      for (std::size_t i = 0; i < line.events.size(); ++i)
        visit(who, line.events[i], line.losses[i]);
    }
  }

  /// How many answered each event.
  [[nodiscard]] std::vector<RowIndex> turnouts() const {
    std::vector<RowIndex> counts(events);
    for_each_answer([&](std::size_t /*who*/, RowIndex event, double /*loss*/) { ++counts[event]; });
    return counts;
  }
};

// Scores that set each forecaster against the others who answered the same events.

/// For each forecaster, the sum over its events of the event's mean loss less its own.
[[nodiscard]] std::vector<double> peer_totals(const ScoreSheet& sheet);

struct AdjustedScores {
  std::vector<double> scores;  ///< The mean loss to expect, had it answered every event.
  std::vector<double> errors;  ///< Their standard errors.
};

/// Fits loss = forecaster + event + noise, with the forecasters drawn from one population, so each
/// is shrunk toward the mean by the ratio of the variances. That ratio is estimated by Henderson's
/// (1953) third method, Biometrics 9(2), 226-252.
///
/// Events with the same number in `clusters`, which must never fall, may share their noise. If it
/// is empty, none do.
[[nodiscard]] AdjustedScores adjusted_scores(const ScoreSheet& sheet,
                                             std::span<const RowIndex> clusters = {});

struct RankRange {
  std::size_t best = 0;  ///< From 1.
  std::size_t worst = 0;
};

/// The middle 1 - level of the ranks that each takes when all the scores are drawn anew, as normal
/// with their errors (Laird and Louis 1989, Journal of Educational Statistics 14(1), 29-46).
[[nodiscard]] std::vector<RankRange> rank_ranges(const AdjustedScores& fit, double level,
                                                 std::uint64_t seed);

/// What can be known only by setting every two forecasters side by side.
struct Overlaps {
  /// The mean loss over all events. Those that it skipped are charged at the worst total that any
  /// rival, or the stand-in, had on them; where that rival skipped one too, the stand-in answers.
  std::vector<double> charged;
  /// The logarithm of the hubs' relative skill (Cramer et al. 2022): the geometric mean, over
  /// itself and all who share an event with it, of its loss over theirs on those events. It is
  /// infinite or NaN if such a loss is 0, and NaN if it shares no event.
  std::vector<double> log_relative;
};

/// `stand_in` has a loss for every event. The time goes as the sum of the squared turnouts.
[[nodiscard]] Overlaps overlaps_of(const ScoreSheet& sheet, std::span<const double> stand_in);

// For losses that have a unit, where one event may be a thousand times the size of another.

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
