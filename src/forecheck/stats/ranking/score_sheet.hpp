#pragma once

#include <cstddef>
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

}  // namespace forecheck
