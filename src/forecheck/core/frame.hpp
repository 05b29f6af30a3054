#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace forecheck {

using RowIndex = std::uint32_t;
inline constexpr RowIndex kNoRow = ~RowIndex{0};

/// What may be assumed about the order and dependence of a record's rows.
struct Timing {
  std::size_t lead = 1;        ///< Forecasts at step t knew the outcomes up to step t - lead.
  bool independent = false;    ///< Rows in one step are independent, given the past.
  bool ordered = true;         ///< False when the order of the rows means nothing.
  bool cohorts = false;        ///< Rows in one step share a shock, and are otherwise exchangeable.
  bool strict = false;         ///< Nothing is assumed of how rounds vary, so only the bets count.
  bool counted = false;        ///< Each row stands for as many trials as its weight.
  bool lacks_history = false;  ///< Telling outcomes between the steps were left out.
};

/// What is known of a record's rows, whatever is forecast. Any column may be empty.
template <template <class> class Of>
struct FrameOf {
  Of<RowIndex> step_ends = {};  ///< One past each step's last row. Empty: a row a step.
  Of<double> days = {};         ///< Each step's date, in days since 1970.
  Of<RowIndex> series = {};     ///< Each row's station, player or the like, from 0.
  /// For each row, how many steps had resolved when it was forecast. Empty: `timing.lead` tells.
  Of<RowIndex> known_steps = {};
  Of<RowIndex> segments = {};  ///< Each row's segment, from 0.
  /// Where events have runners of their own: how many of the classes, from 0, each row has.
  Of<RowIndex> runners = {};
  Of<double> weights = {};  ///< For scores alone.
  Timing timing = {};
};

template <class T>
using Viewed = std::span<const T>;
template <class T>
using Owned = std::vector<T>;

using Frame = FrameOf<Viewed>;
using OwnedFrame = FrameOf<Owned>;

[[nodiscard]] inline Frame view_of(const OwnedFrame& frame) noexcept {
  return {frame.step_ends, frame.days,    frame.series,  frame.known_steps,
          frame.segments,  frame.runners, frame.weights, frame.timing};
}

}  // namespace forecheck
